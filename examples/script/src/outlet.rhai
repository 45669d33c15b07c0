subclass("Outlet", "Shop", #{
    "price:": |shop, order| {
        let full = shop.send_super("Outlet", "price:", [order]);
        if order.count >= 3 { full / 2 } else { full }
    },
});

let shop = make("Outlet");
shop.name = "Corner";
let name = shop.name;
shop.observe("takings", |before, after| print(`script: ${name} took ${after - before}`));

shop.send("sell:", [#{ item: "tea", count: 1 }]);
shop.send("sell:", [#{ item: "tea", count: 6 }]);

try {
    shop.takings = -1;
} catch (error) {
    print(`script: ${error}`);
}
