#pragma once

#include "views/image/data/levels.h"

#include <QImage>

namespace lw::image {

/// What the user wants to see of one buffer.
struct Wish {
    std::string name;
    Plane plane;
    LevelChoice choice;

    bool operator==(const Wish&) const = default;
};

/// A run of a graph's values.
struct Envelope {
    double min = INFINITY;
    double max = -INFINITY;
    /// One bit for each kind of mark in it.
    unsigned marks = 0;

    void add(double value);
    void add(const Envelope& other);
};

/// A wish made ready, so that drawing it costs in proportion to the screen and not to the data.
struct Picture : Wish {
    Statistics statistics;
    Levels levels;
    /// Full size first, then each half as large. A marked value keeps its colour in all of them. Empty for a graph.
    std::vector<QImage> pyramid;
    /// A graph's values, in runs of `run_length`.
    std::vector<Envelope> runs;
    int64_t run_length = 1;

    /// Of the columns [begin, end) of a graph, to within a run if they are many.
    Envelope envelope(int64_t begin, int64_t end) const;
};

using Pictures = std::vector<std::shared_ptr<const Picture>>;

/// Takes what it can from `previous`. Slow: not for the UI thread. Throws Cancelled and std::bad_alloc.
Pictures prepare(const std::vector<Wish>& wishes, const Pictures& previous = {}, const std::stop_token& stop = {});

} // namespace lw::image
