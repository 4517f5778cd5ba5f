// Algorithm
ImageParam photo(UInt(8), 2);
Var u;
RDom r(0, 8, 0, 8);
Func total;
total() = 0;
total() += photo(r.x, r.y);

// Schedule
Func part = total.update().rfactor(r.y, u);
part.compute_root().update().parallel(u);
