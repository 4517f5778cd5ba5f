#pragma once

#include "engine/ir/type.h"

#include <deque>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace lw::front {

struct Class;

/// A type of the user's C++, as against the Type of an Expr. Equal types are one object.
struct HostType {
    enum class Kind : uint8_t {
        Void,
        /// `bool`, the integers and the floats.
        Number,
        Enum,
        Null,
        /// Also an iterator.
        Pointer,
        /// `const char*`.
        Text,
        String,
        /// A C array or a `std::array`.
        Array,
        /// Also an `initializer_list`.
        Vector,
        /// A `std::pair` or a `std::tuple`.
        Pair,
        /// A `std::map` or `std::set`, whose parts are its pairs or keys in order. A second argument is its comparison.
        Map,
        /// A lambda, a function, a pointer to one, or a `std::function`.
        Callable,
        Class,
        /// A braced list that has not met its type yet.
        Braces,
        Stream,
        Limits,

        Expr,
        Var,
        RVar,
        VarOrRVar,
        RDom,
        Func,
        /// `f(x, y)` or `f(x, y)[i]`, which may yet be defined or read.
        FuncRef,
        /// Its parts are Exprs.
        Tuple,
        Stage,
        Type,
        Target,
        LoopLevel,
        EvictionKey,
        Range,
        Dimension,
        /// An `ImageParam` or an `Input<Buffer<T>>`.
        ImageParam,
        /// A `Param<T>` or an `Input<T>`.
        Param,
        Output,
        /// An `Input<T[]>` or an `Output<T[]>`.
        PortArray,
        /// What `Func::output_buffer()` gives.
        OutputImageParam,
        GeneratorParam,
        GeneratorContext,
        Pipeline,
        Buffer,
        /// A dimension of a Buffer, whose measures are host numbers.
        BufferDimension,
        Generator,

        // Only for parameters in the table of the API. None converts its argument.
        Any,
        AnyNumber,
        /// Whatever converts to an Expr. A host `int` stays one, to take the type of the other operand.
        Operand,
    };

    Kind kind = Kind::Void;
    std::string name;
    /// Of a Number or Enum.
    Type number;
    /// The element first, or for a Callable with a signature its result and then its parameters.
    std::vector<const HostType*> arguments;
    /// Of an Array, or the dimensions of a buffer. Negative if it is not given.
    int64_t length = -1;
    /// The owners in the table of the API whose members it has. The first also has its constructors.
    std::vector<std::string_view> owners;
    /// Of a Class, or of the user's Enum, whose scope holds the enumerators.
    Class* definition = nullptr;
    /// Of an Enum: it does not convert to a number by itself.
    bool is_scoped = false;

    bool is(Kind other) const { return kind == other; }
    bool is_arithmetic() const { return kind == Kind::Number || (kind == Kind::Enum && !is_scoped); }
    bool is_sequence() const { return kind == Kind::Array || kind == Kind::Vector || kind == Kind::PortArray; }
    bool is_container() const { return is_sequence() || kind == Kind::Map; }
    bool is_c_array() const { return kind == Kind::Array && owners.empty(); }
    bool is_textual() const { return kind == Kind::Text || kind == Kind::String; }
    const HostType* element() const { return arguments[0]; }
};

using Kind = HostType::Kind;

/// A type as a declaration gives it.
struct DeclaredType {
    /// Absent for `auto`.
    const HostType* type = nullptr;
    bool is_reference = false;
    bool is_const = false;
    bool is_rvalue = false;

    bool operator==(const DeclaredType&) const = default;
};

/// The one type of a kind that takes no arguments.
const HostType* plain_type(Kind kind);
const HostType* number_type(Type type);
const HostType* char_type();
inline const HostType* int_type() {
    return number_type(Type::index());
}
inline const HostType* size_type() {
    return number_type(Type::unsigned_int(64));
}
/// One that keywords name, such as `uint16_t` for `unsigned short`, or nothing.
const HostType* keyword_type(std::string_view name);
/// A type that the table of the API may give to a parameter, or nothing.
const HostType* type_named(std::string_view name);

/// What an arithmetic type becomes as an operand, and what two become together.
const HostType* promoted_type(const HostType* type);
const HostType* common_type(const HostType* a, const HostType* b);

/// The types that one document has made.
class TypeTable {
public:
    /// The type that equals this one.
    const HostType* intern(HostType type);
    /// A class or enum, which is unlike any other.
    const HostType* add(HostType type) { return &nominal_.emplace_back(std::move(type)); }

    const HostType* pointer_to(const HostType* element);
    /// As `pointer_to`, but that of `char` is a Pointer too, and so can be written through.
    const HostType* iterator_of(const HostType* element);
    const HostType* vector_of(const HostType* element);
    const HostType* array_of(const HostType* element, int64_t length, bool is_standard);
    const HostType* tuple_of(std::string_view name, std::vector<const HostType*> elements);

private:
    std::deque<HostType> structural_;
    std::deque<HostType> nominal_;
    std::unordered_map<const HostType*, const HostType*> iterators_;
};

} // namespace lw::front
