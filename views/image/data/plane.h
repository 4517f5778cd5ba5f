#pragma once

#include "engine/live/picture/axes.h"

#include <QRectF>
#include <QString>

namespace lw::image {

/// The part of an array that is on show.
struct Slice {
    PictureAxes axes;
    /// For each dimension that is no axis, how far along it the slice lies, from 0.
    std::vector<int64_t> position;

    bool shows(int dimension) const {
        return dimension == axes.across || dimension == axes.down || dimension == axes.colour;
    }
    bool operator==(const Slice&) const = default;
};

Slice first_slice(const Shape& shape);
/// Whether the slice exists in that shape.
bool suits(const Slice& slice, const Shape& shape);
/// The dimension that could be shown as red, green and blue, or -1.
int colour_dimension(const Slice& slice, const Shape& shape);
/// Moves through the channels and slices in storage order, with RGB before its channels. Stops at both ends.
Slice step(Slice slice, const Shape& shape, bool forward);
/// "RGB", "(x, y, 2)". Empty if there is nothing to choose.
QString describe(const Slice& slice, const Shape& shape);

/// A slice of an array as rows of numbers. Columns and rows count from 0.
struct Plane {
    SharedArray array;
    Slice slice;

    int64_t width() const { return axis(slice.axes.across).extent; }
    int64_t height() const { return axis(slice.axes.down).extent; }
    int channels() const { return slice.axes.colour < 0 ? 1 : 3; }
    /// One dimension is drawn as a graph.
    bool is_graph() const { return slice.axes.across >= 0 && slice.axes.down < 0; }
    /// In the array's own coordinates, in which an element is a unit square. A graph has no height.
    QRectF bounds() const;

    /// Calls `visit` with each column in [begin, end) of a row and its value, in the array's own type.
    template <typename Visit>
    void visit_row(int64_t begin, int64_t end, int64_t row, int channel, const Visit& visit) const {
        const int64_t stride = slice.axes.across < 0 ? 1 : array->stride(slice.axes.across);
        visit_type(array->type(), [&]<typename T>(T) {
            const T* first = reinterpret_cast<const T*>(array->data()) + offset(0, row, channel);
            for (int64_t column = begin; column < end; ++column) {
                visit(column, first[column * stride]);
            }
        });
    }
    Scalar at(int64_t column, int64_t row, int channel) const;
    /// "(2032, 804)", in the array's own coordinates.
    QString coordinates(int64_t column, int64_t row) const;

    bool operator==(const Plane&) const = default;

private:
    Axis axis(int dimension) const { return dimension < 0 ? Axis{0, 1} : array->shape()[dimension]; }
    int64_t offset(int64_t column, int64_t row, int channel) const;
    int64_t along(int dimension, int64_t column, int64_t row, int channel) const;
};

/// With a true minus sign, and at most that many significant digits.
QString format_number(double value, int digits);
/// Integers are exact.
QString format_value(Scalar value, int digits);

} // namespace lw::image
