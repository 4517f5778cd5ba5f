Var xo("xo"), xi("xi"), yo("yo"), yi("yi");
const int lanes = natural_vector_size<uint16_t>();

// schedule: tuned
own_schedule();

// schedule: naive

// schedule: column_major
output.reorder(y, x).parallel(x, 256);

// schedule: root_scalar
row_sum.compute_root();

// schedule: root_vector
output.parallel(y, 16).vectorize(x, lanes);
row_sum.compute_root().parallel(y, 16).vectorize(x, lanes);

// schedule: inline_serial
output.vectorize(x, lanes);

// schedule: inline_scalar
output.parallel(y, 16);

// schedule: tiled
output.tile(x, y, xo, yo, xi, yi, 256, 32).parallel(yo).vectorize(xi, lanes);
row_sum.compute_at(output, xo).vectorize(x, lanes);

// schedule: sliding_narrow
output.vectorize(x, 4);
row_sum.store_root().compute_at(output, y).vectorize(x, 4);

// schedule: per_pixel
row_sum.compute_at(output, x);
