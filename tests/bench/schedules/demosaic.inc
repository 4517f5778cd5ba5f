Var xo("xo"), xi("xi"), yo("yo"), yi("yi");
const int lanes = natural_vector_size<int16_t>();
const std::vector<Func> planes{balanced, green};
tone.compute_root();

// schedule: tuned
own_schedule();

// schedule: inline_scalar
output.parallel(y, 16).unroll(c);

// schedule: root_scalar
for (Func f : {balanced, green, tint, corrected}) {
    f.compute_root();
}

// schedule: root_vector
output.parallel(y, 16).unroll(c).vectorize(x, lanes);
for (Func f : {balanced, green, tint}) {
    f.compute_root().parallel(y, 16).vectorize(x, lanes);
}
corrected.compute_root().reorder(c, x, y).unroll(c).parallel(y, 16).vectorize(x, lanes);

// schedule: inline_vector
output.parallel(y, 16).unroll(c).vectorize(x, lanes);

// schedule: tiled_serial
output.tile(x, y, xo, yo, xi, yi, 128, 32).unroll(c).vectorize(xi, lanes);
for (Func f : planes) {
    f.compute_at(output, xo).vectorize(x, lanes);
}

// schedule: sliding_scalar
output.split(y, yo, yi, 64).parallel(yo).unroll(c);
for (Func f : planes) {
    f.store_at(output, yo).compute_at(output, yi);
}

// schedule: per_row_narrow
output.unroll(c).vectorize(x, 8);
for (Func f : planes) {
    f.compute_at(output, y).vectorize(x, 8);
}

// schedule: channels_outside
output.reorder(x, y, c).vectorize(x, lanes);
for (Func f : planes) {
    f.compute_root().vectorize(x, lanes);
}

// schedule: column_major
output.reorder(c, y, x).unroll(c);
for (Func f : planes) {
    f.compute_root().vectorize(x, lanes);
}
