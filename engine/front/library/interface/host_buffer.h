#pragma once

#include "engine/front/host/value.h"
#include "engine/ir/ir.h"

#include <functional>
#include <unordered_map>

namespace lw::front {

class Interpreter;

/// What host code may spend on each element of a Buffer that it gets from a run or a file, beyond its usual budget.
constexpr int64_t steps_for_an_element = 200;

/// The memory of a Buffer and of the views of it. An element is an Object only while host code refers to it, so that
/// a large Buffer costs little.
class HostElements {
public:
    using Bytes = std::vector<std::byte>;

    /// All zero.
    HostElements(const HostType* type, int64_t count) : type_(type), count_(count) {}
    /// Those of an array that the source owns. `cells` is a sequence of numbers.
    explicit HostElements(Ref cells)
        : type_(cells->type->element()), count_(std::ssize(cells->parts)), cells_(std::move(cells)) {}

    Type type() const { return type_->number; }
    int64_t count() const { return count_; }
    Scalar get(int64_t offset) const;
    /// Converts as a cast does.
    void set(int64_t offset, Scalar value);
    Bytes bytes() const;
    /// An object that stands for the element, so that assigning to it changes the Buffer.
    Ref lend(Interpreter& interpreter, int64_t offset, Span span);
    /// All elements as a sequence, for a pointer to point into.
    const Ref& cells(Interpreter& interpreter, Span span);

    /// What it holds now, whatever is written later. Nothing is copied until then.
    std::shared_ptr<HostElements> snapshot();
    /// All elements become what `make` gives, which is called only once one is needed. `depth` counts the chain of such
    /// calls that this one begins.
    void replace_when_read(std::function<Bytes()> make, int depth);
    int waiting_depth() const { return contents_->make ? contents_->depth : 0; }
    /// Makes that call now, if it is still to be made.
    void settle() const;

private:
    /// Snapshots share it.
    struct Contents {
        /// Empty while all are zero.
        Bytes bytes;
        std::function<Bytes()> make;
        int depth = 0;
    };

    Scalar stored(int64_t offset) const;
    void store(int64_t offset, Scalar value);
    void take_back_unused();

    const HostType* type_;
    int64_t count_;
    std::shared_ptr<Contents> contents_ = std::make_shared<Contents>();
    /// These count in place of the contents.
    std::unordered_map<int64_t, Ref> lent_;
    size_t most_lent_ = 0;
    /// If it is set, it counts in place of both.
    Ref cells_;
};

/// What all copies of one `Buffer` share.
struct HostBuffer {
    struct Dimension {
        int64_t min = 0;
        int64_t extent = 0;
        int64_t stride = 0;
    };
    using Point = std::vector<int64_t>;

    std::string name;
    OriginId origin;
    std::shared_ptr<HostElements> elements;
    /// The offset of the element at the mins.
    int64_t first = 0;
    std::vector<Dimension> dimensions;
    /// Made when an Expr first reads it.
    BufferId constant;
    /// It comes from `load_and_convert_image`, and takes the first element type that it is asked to have.
    bool converts = false;

    Type type() const { return elements->type(); }
    int64_t count() const;
    /// Of as many dimensions as the point has.
    bool contains(std::span<const int64_t> point) const;
    /// Coordinates that the point lacks are taken at their mins.
    int64_t offset_of(std::span<const int64_t> point) const;
    /// Over its first `rank` dimensions, with dimension 0 innermost.
    void for_each_point(size_t rank, const std::function<void(const Point&)>& visit) const;

    /// The same shape over a snapshot of the elements.
    HostBuffer snapshot() const;
    /// The same shape over new elements, whose range is mapped to that of the type as an image's is.
    HostBuffer converted_to(const HostType* element) const;
    /// Innermost first.
    std::vector<int64_t> storage_order() const;

    /// Gives `constant` the shape that it has now, laid out densely.
    void describe_shape(Ir& ir) const;
    std::vector<std::byte> dense_bytes() const;
};

} // namespace lw::front
