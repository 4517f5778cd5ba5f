#pragma once

#include "engine/base/source.h"
#include "engine/front/host/types.h"
#include "engine/ir/expr.h"

#include <any>
#include <memory>
#include <optional>

namespace lw::front {

struct Object;
/// Whatever refers to an object keeps it alive, so no mistake in host code can reach freed memory.
using Ref = std::shared_ptr<Object>;

/// A C++ object. Its type says which members are in use.
struct Object {
    /// Counts itself in `live` for as long as it exists.
    Object(const HostType* type, int& live) : type(type), number{type->number}, live_(live) { live_++; }
    Object(const Object&) = delete;
    Object& operator=(const Object&) = delete;
    ~Object();

    const HostType* type;
    /// Of a Number or Enum. A Halide `Type` is that of this scalar.
    Scalar number;
    /// What a handle such as a Var or Func stands for, or where in a sequence a Pointer points.
    int32_t index = -1;
    Expr expr;
    std::string text;
    /// Elements or fields, which it owns.
    std::vector<Ref> parts;
    /// What else a type needs.
    std::any extra;
    /// A statement that failed might have changed it, so whatever reads it fails too, without a message.
    bool is_poisoned = false;
    /// It has been constructed, and its class has a destructor that is yet to run.
    bool awaits_destructor = false;
    /// Of a local number: it was declared without a value, and nothing can have given it one.
    bool is_unset = false;
    /// Of a bit-field.
    uint8_t width = 0;

    template <typename Extra>
    const Extra& as() const {
        return *std::any_cast<Extra>(&extra);
    }

private:
    int& live_;
};

/// What an expression gives.
struct Value {
    Ref object;
    Span span;
    /// It can be assigned to, and storing it takes a copy.
    bool is_lvalue = false;
    bool is_const = false;
    /// It comes from `std::move`, so storing it leaves a container or string empty.
    bool is_expiring = false;
    /// It names a `T&&` that was given a temporary, which `std::forward` makes it again.
    bool was_temporary = false;

    Object* operator->() const { return object.get(); }
    Kind kind() const { return object->type->kind; }
    /// An element or field.
    Value part(size_t index, Span at) const { return {object->parts[index], at, is_lvalue, is_const}; }
};

using Values = std::vector<Value>;

/// For passing a value on for the last time: a temporary is moved from, although the list that holds it lives on.
inline Value as_source(Value value) {
    value.is_expiring = value.is_expiring || (!value.is_lvalue && value.kind() == Kind::Class);
    return value;
}

/// The extra of a Pointer. With an index, the target is the sequence that it points into. A pointer with a part owns
/// that, as a smart one does.
struct Pointee {
    std::weak_ptr<Object> target;
    /// In a Map, where the index changes with every insertion, the element. Absent at the end.
    std::optional<std::weak_ptr<Object>> anchor;
    /// Where in the target it points, if no object of its type lies there: in a string, or after a cast.
    std::optional<int64_t> byte;
};

/// The extra of a Number that stands for bytes of another object, to which an assignment goes on.
struct Overlay {
    std::weak_ptr<Object> target;
    int64_t byte = 0;
};

/// A type, or else a number. With a type, the number is 1 for a reference that can be written through.
struct TemplateArgument {
    const HostType* type = nullptr;
    int64_t number = 0;

    bool operator==(const TemplateArgument&) const = default;
};

using TemplateArguments = std::vector<TemplateArgument>;

} // namespace lw::front
