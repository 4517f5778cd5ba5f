// Bound by memory: passes over a buffer that is larger than a core's own caches.
const int amount = 20;
Var x("x"), y("y");
RDom pass(0, amount, "pass");
Func total("total");
total(x, y) = 0;
total(x, y) += pass * x;
total.vectorize(x, 16).parallel(y, 16);
total.update().reorder(x, y, pass).vectorize(x, 16).parallel(y, 16);
total.realize({2048, 1024});
