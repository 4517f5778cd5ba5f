Var xo("xo"), xi("xi"), yo("yo"), yi("yi");
const int lanes = natural_vector_size<float>();
const std::vector<Func> early{grey, grad_x, grad_y};
const std::vector<Func> all{grey, grad_x, grad_y, column_xx, column_xy, column_yy};

// schedule: tuned
own_schedule();

// schedule: naive

// schedule: root_scalar
for (Func f : all) {
    f.compute_root();
}

// schedule: root_vector
output.parallel(y, 16).vectorize(x, lanes);
for (Func f : all) {
    f.compute_root().parallel(y, 16).vectorize(x, lanes);
}

// schedule: inline_vector
output.parallel(y, 16).vectorize(x, lanes);

// schedule: tiled_serial
output.tile(x, y, xo, yo, xi, yi, 128, 32).vectorize(xi, lanes);
for (Func f : early) {
    f.compute_at(output, xo).vectorize(x, lanes);
}

// schedule: tiny_tiles
output.tile(x, y, xo, yo, xi, yi, 4, 4).parallel(yo).vectorize(xi);
for (Func f : early) {
    f.compute_at(output, xo).vectorize(x, 4);
}

// schedule: sliding_scalar
for (Func f : early) {
    f.store_root().compute_at(output, y);
}

// schedule: per_row
output.parallel(y, 8).vectorize(x, lanes / 2);
for (Func f : all) {
    f.compute_at(output, y).vectorize(x, lanes / 2);
}

// schedule: column_major
output.reorder(y, x).parallel(x, 64);
for (Func f : early) {
    f.compute_root().parallel(y, 16).vectorize(x, lanes);
}
