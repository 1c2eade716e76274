package io.waybill.containers;

import java.io.IOException;

class GlassFishIT extends ServerContract {
    @Override
    Server unpack() throws IOException {
        return new GlassFish();
    }
}
