package io.waybill.examples.ee;

import jakarta.inject.Inject;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Takes an order by {@code POST /orders/new?item=anvil}. */
@WebServlet("/new")
public class OrderDesk extends HttpServlet {
    private static final long serialVersionUID = 1L;

    @Inject
    @SuppressWarnings("NullAway.Init")
    private transient Shop shop;

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String item = request.getParameter("item");
        if (item == null || item.isBlank()) {
            response.sendError(HttpServletResponse.SC_BAD_REQUEST, "Give the parameter 'item'.");
            return;
        }
        shop.order(item);
        response.setStatus(HttpServletResponse.SC_ACCEPTED);
    }
}
