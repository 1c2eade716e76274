package io.waybill.examples.shop;

import java.util.List;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** Places two orders, waits to hear of both, and prints what became of them. */
@SpringBootApplication
@SuppressWarnings("PrivateConstructorForUtilityClass") // Spring makes one.
public class ShopApplication {
    public static void main(String[] arguments) throws InterruptedException {
        try (ConfigurableApplicationContext context = SpringApplication.run(ShopApplication.class, arguments)) {
            Sales sales = context.getBean(Sales.class);
            for (String order : List.of(sales.order("anvil"), sales.order("unicorn"))) {
                while (sales.stateOf(order).equals(Sales.PLACED)) {
                    Thread.sleep(100);
                }
                System.out.println(sales.stateOf(order));
            }
        }
    }
}
