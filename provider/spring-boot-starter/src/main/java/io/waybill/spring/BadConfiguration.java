package io.waybill.spring;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Why the application cannot start, and what to do about it. */
final class BadConfiguration extends IllegalStateException {
    private static final long serialVersionUID = 1L;

    private final String problem;
    private final String remedy;

    BadConfiguration(String problem, String remedy, @Nullable Throwable cause) {
        super(problem + " " + remedy, cause);
        this.problem = problem;
        this.remedy = remedy;
    }

    /** Has Boot print those two in place of a stack trace. */
    static final class Analyzer extends AbstractFailureAnalyzer<BadConfiguration> {
        @Override
        protected FailureAnalysis analyze(Throwable failure, BadConfiguration cause) {
            return new FailureAnalysis(cause.problem, cause.remedy, cause);
        }
    }
}
