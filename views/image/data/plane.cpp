#include "views/image/data/plane.h"

#include <QStringList>

#include <cmath>

namespace lw::image {

Slice first_slice(const Shape& shape) {
    return {guess_axes(shape), std::vector<int64_t>(shape.size())};
}

bool suits(const Slice& slice, const Shape& shape) {
    if (slice.position.size() != shape.size() || (slice.axes.down < 0) != (guess_axes(shape).down < 0) ||
        (slice.axes.colour >= 0 && slice.axes.colour != colour_dimension(slice, shape))) {
        return false;
    }
    for (int dimension = 0; dimension < std::ssize(shape); ++dimension) {
        if (!slice.shows(dimension) && slice.position[dimension] >= shape[dimension].extent) {
            return false;
        }
    }
    return true;
}

int colour_dimension(const Slice& slice, const Shape& shape) {
    for (int dimension = 0; dimension < std::ssize(shape); ++dimension) {
        const int64_t extent = shape[dimension].extent;
        if (dimension != slice.axes.across && dimension != slice.axes.down && extent > 1) {
            return extent == 3 || extent == 4 ? dimension : -1;
        }
    }
    return -1;
}

Slice step(Slice slice, const Shape& shape, bool forward) {
    Slice next = slice;
    const int colour = colour_dimension(slice, shape);
    for (int dimension = 0; dimension < std::ssize(shape); ++dimension) {
        if (dimension == slice.axes.across || dimension == slice.axes.down) {
            continue;
        }
        // RGB counts as the position before the first channel.
        const int64_t first = dimension == colour ? -1 : 0;
        const int64_t last = shape[dimension].extent - 1;
        const int64_t wanted = (slice.shows(dimension) ? -1 : slice.position[dimension]) + (forward ? 1 : -1);
        const int64_t reached = wanted > last ? first : wanted < first ? last : wanted;
        next.position[dimension] = std::max<int64_t>(reached, 0);
        if (dimension == colour) {
            next.axes.colour = reached < 0 ? colour : -1;
        }
        if (reached == wanted) {
            return next;
        }
    }
    return slice;
}

QString describe(const Slice& slice, const Shape& shape) {
    if (shape.size() < 3) {
        return {};
    }
    if (shape.size() == 3 && slice.axes.colour >= 0) {
        return "RGB";
    }
    QStringList parts;
    for (int dimension = 0; dimension < std::ssize(shape); ++dimension) {
        parts << (dimension == slice.axes.across   ? "x"
                  : dimension == slice.axes.down   ? "y"
                  : dimension == slice.axes.colour ? "RGB"
                                                   : QString::number(shape[dimension].min + slice.position[dimension]));
    }
    return "(" + parts.join(", ") + ")";
}

QRectF Plane::bounds() const {
    return {double(axis(slice.axes.across).min), double(axis(slice.axes.down).min), double(width()),
            is_graph() ? 0 : double(height())};
}

int64_t Plane::along(int dimension, int64_t column, int64_t row, int channel) const {
    return dimension == slice.axes.across   ? column
           : dimension == slice.axes.down   ? row
           : dimension == slice.axes.colour ? channel
                                            : slice.position[dimension];
}

int64_t Plane::offset(int64_t column, int64_t row, int channel) const {
    int64_t sum = 0;
    for (int dimension = 0; dimension < array->dimensions(); ++dimension) {
        sum += along(dimension, column, row, channel) * array->stride(dimension);
    }
    return sum;
}

Scalar Plane::at(int64_t column, int64_t row, int channel) const {
    return array->get(offset(column, row, channel));
}

QString Plane::coordinates(int64_t column, int64_t row) const {
    QStringList parts;
    for (int dimension = 0; dimension < array->dimensions(); ++dimension) {
        if (dimension != slice.axes.colour) {
            parts << QString::number(axis(dimension).min + along(dimension, column, row, 0));
        }
    }
    return "(" + parts.join(", ").replace('-', "−") + ")";
}

QString format_number(double value, int digits) {
    if (!std::isfinite(value)) {
        return std::isnan(value) ? "NaN" : value > 0 ? "+∞" : "−∞";
    }
    // 65535 is no longer than 6.55e4, and says more.
    const bool whole = std::abs(value) >= std::pow(10, digits - 1) && std::abs(value) < 1e7;
    QString text = whole ? QString::number(value, 'f', 0) : QString::number(value, 'g', digits);
    return text.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-").replace('-', "−");
}

QString format_value(Scalar value, int digits) {
    if (value.type.is_float()) {
        return format_number(value.to_double(), digits);
    }
    if (value.type.is_bool()) {
        return value.payload ? "true" : "false";
    }
    return value.type.is_uint() ? QString::number(uint64_t(value.payload))
                                : QString::number(value.payload).replace('-', "−");
}

} // namespace lw::image
