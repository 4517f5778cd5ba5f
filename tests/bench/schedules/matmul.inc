Var xo("xo"), xi("xi"), yo("yo"), yi("yi");
const int lanes = natural_vector_size<float>();

// schedule: tuned
own_schedule();

// schedule: naive

// schedule: rows_scalar
output.parallel(y);
dot.compute_at(output, y).update().reorder(x, k);

// schedule: rows_vector
output.parallel(y).vectorize(x, lanes);
dot.compute_at(output, y).vectorize(x, lanes).update().reorder(x, k).vectorize(x, lanes);

// schedule: rows_narrow
output.vectorize(x, 4);
dot.compute_at(output, y).vectorize(x, 4).update().reorder(x, k).vectorize(x, 4);

// schedule: outer_products
output.vectorize(x, lanes);
dot.compute_root().vectorize(x, lanes).update().reorder(x, y, k).vectorize(x, lanes);

// schedule: one_vector
output.vectorize(x, lanes);
dot.compute_at(output, x).vectorize(x).update().vectorize(x);

// schedule: scalar_tile
output.tile(x, y, xi, yi, 2, 4).unroll(xi).unroll(yi);
dot.compute_at(output, x).unroll(x).unroll(y).update().reorder(x, y, k).unroll(x).unroll(y);

// schedule: register_tile
output.tile(x, y, xi, yi, 2 * lanes, 4).vectorize(xi, lanes).unroll(xi).unroll(yi);
dot.compute_at(output, x).vectorize(x, lanes).unroll(x).unroll(y);
dot.update().reorder(x, y, k).vectorize(x, lanes).unroll(x).unroll(y);

// schedule: transposed
output.parallel(y, 8);
panel.compute_root().reorder_storage(y, x);
