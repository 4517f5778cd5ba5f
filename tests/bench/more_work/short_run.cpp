// Over in some tens of microseconds, on one thread.
const int amount = 20;
ImageParam input(Float(32), 2, "input");
Var x("x"), y("y");
RDom tap(0, 4 * amount, "tap");
Func filtered("filtered");
filtered(x, y) = sum(input(x + tap, y) * (tap + 1));
filtered.vectorize(x, 16);
filtered.realize({128, 64});
