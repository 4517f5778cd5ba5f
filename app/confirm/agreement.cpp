#include "app/confirm/agreement.h"

#include "engine/ir/rewrite.h"
#include "engine/live/bindings/numbers.h"
#include "engine/lower/lower.h"
#include "engine/runtime/comparison.h"

#include <fmt/ranges.h>

#include <cmath>

namespace lw {
namespace {

double largest_finite_magnitude(const Array& array) {
    double largest = 0;
    for (int64_t offset = 0; offset < array.count(); offset++) {
        const double value = std::abs(array.get(offset).to_double());
        largest = std::isfinite(value) ? std::max(largest, value) : largest;
    }
    return largest;
}

/// Infinite if only one is a number. Integers that differ are at least 1 apart, though a double may not show it.
double distance_between(Scalar a, Scalar b) {
    const double x = a.to_double();
    const double y = b.to_double();
    if (a == b || (a.type.is_float() && !std::isfinite(x) && !std::isfinite(y))) {
        return 0;
    }
    const double distance = std::isnan(x - y) ? INFINITY : std::abs(x - y);
    return a.type.is_float() ? distance : std::max(distance, 1.0);
}

std::string point_text(const NamedArray& ours, const Array& halides, int64_t offset) {
    std::vector<int64_t> point;
    for (int d = 0; const Axis& axis : halides.shape()) {
        point.push_back(axis.min + offset / halides.stride(d++) % axis.extent);
    }
    return fmt::format("{}({}) is {}, but with Halide {}", ours.name, fmt::join(point, ", "),
                       to_binding(ours.array->get(offset)), to_binding(halides.get(offset)));
}

} // namespace

Agreement compare_output(const NamedArray& ours, const Array& halides, bool uses_floats) {
    const bool is_float = halides.type().is_float();
    const double tolerance = is_float ? float_tolerance * largest_finite_magnitude(halides) : 0;
    Agreement agreement{.output = ours.name, .points = halides.count()};
    for (int64_t offset = 0; offset < agreement.points; offset++) {
        const double distance = distance_between(ours.array->get(offset), halides.get(offset));
        agreement.largest_difference = std::max(agreement.largest_difference, distance);
        if (distance > tolerance && agreement.differing++ == 0) {
            agreement.first = point_text(ours, halides, offset);
        }
    }
    const bool is_on_edge =
        uses_floats && !is_float && agreement.largest_difference <= 1 &&
        static_cast<double>(agreement.differing) <= most_on_edge * static_cast<double>(agreement.points);
    if (agreement.largest_difference > 0) {
        agreement.finding =
            agreement.differing == 0 || is_on_edge ? Agreement::Finding::WithinRounding : Agreement::Finding::Differs;
    }
    return agreement;
}

bool computes_with_floats(const LoweredResult& version) {
    const Pipeline& pipeline = *version.pipeline;
    bool found = false;
    for (const FuncId func : version.lowered->order) {
        for (const StageId stage : pipeline.funcs[func].stages) {
            for_each_node(expressions_of(pipeline.stages[stage]), [&](Expr e) { found |= e->type.is_float(); });
        }
    }
    return found;
}

} // namespace lw
