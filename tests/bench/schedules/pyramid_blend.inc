// Inlining a whole pyramid multiplies its taps level by level, so every schedule keeps the levels in memory.
const int lanes = natural_vector_size<float>();
std::vector<Func> wholes{output};
for (int level = 1; level < levels; level++) {
    wholes.push_back(collapsed[level]);
}
for (Resampling &step : shrinks) {
    wholes.push_back(step.result);
}
std::vector<Func> halves;
for (Resampling &step : shrinks) {
    halves.push_back(step.rows);
}
for (Resampling &step : enlargements) {
    halves.push_back(step.rows);
}
// Each vertical pass is computed for one turn of its consumer's loop. Widths of 1 leave it scalar.
auto fuse_passes = [&](Var loop, int width) {
    for (Resampling &step : shrinks) {
        step.rows.compute_at(step.result, loop);
    }
    for (Resampling &step : enlargements) {
        step.rows.compute_at(stage_of(step.level), loop);
    }
    if (width > 1) {
        for (Func f : halves) {
            f.vectorize(x, width);
        }
    }
};

// schedule: tuned
own_schedule();

// schedule: levels_scalar
for (Func f : wholes) {
    f.compute_root();
}

// schedule: root_scalar
for (Func f : wholes) {
    f.compute_root().parallel(y);
}
for (Func f : halves) {
    f.compute_root().parallel(y);
}

// schedule: root_vector
for (Func f : wholes) {
    f.compute_root().vectorize(x, lanes);
}
for (Func f : halves) {
    f.compute_root().vectorize(x, lanes);
}

// schedule: levels_vector
for (Func f : wholes) {
    f.compute_root().parallel(y).vectorize(x, lanes);
}

// schedule: rows_scalar
for (Func f : wholes) {
    f.compute_root();
}
fuse_passes(y, 1);

// schedule: rows_narrow
for (Func f : wholes) {
    f.compute_root().parallel(y).vectorize(x, 4);
}
fuse_passes(y, 4);

// schedule: tiled
for (Func f : wholes) {
    f.compute_root().tile(x, y, xo, yo, xi, yi, 32, 16).parallel(yo).vectorize(xi, 8);
}
fuse_passes(xo, 8);

// schedule: per_pixel
for (Func f : wholes) {
    f.compute_root();
}
fuse_passes(x, 1);

// schedule: column_major
for (Func f : wholes) {
    f.compute_root().reorder(y, x);
}
for (Func f : halves) {
    f.compute_root().reorder(y, x);
}
