// Bound by arithmetic: rounds of a hash on vectors that stay in registers.
const int amount = 20;
Var x("x"), y("y");
Func hashed("hashed");
Expr value = cast<uint32_t>(x + 4096 * y);
for (int i = 0; i < amount; i++) {
    value = (value ^ (value >> 13)) * 1103515245 + i;
}
hashed(x, y) = value;
hashed.vectorize(x, 32).parallel(y, 16);
hashed.realize({1024, 1024});
