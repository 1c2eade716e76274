package io.waybill.containers;

import java.io.IOException;

class LibertyIT extends ServerContract {
    @Override
    Server unpack() throws IOException {
        return new Liberty();
    }
}
