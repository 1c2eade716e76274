package io.waybill.admin;

import java.util.List;

/**
 * A branch with what it holds.
 *
 * @param messages the first 1,000; none once it has been decided
 */
public record BranchDetail(BranchInfo branch, List<Sighting> messages) {}
