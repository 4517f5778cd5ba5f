// Algorithm
ImageParam photo(UInt(8), 2);
Var x, y, i;
RDom r(0, 8, 0, 8);
Func bin, tally;
bin(x, y) = photo(x, y) / 2 % 4;
tally(i) = 0;
tally(bin(r.x, r.y)) += 1;

// Schedule
bin.compute_root().parallel(y);
tally.update().atomic().parallel(r.y);
