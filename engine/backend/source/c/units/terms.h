#pragma once

#include "engine/backend/source/c/library/library.h"
#include "engine/backend/source/draft.h"
#include "engine/ir/scalar.h"

namespace lw::source::c {

/// With its lanes rounded up to a power of two. The further ones hold anything.
Type padded(Type type);
/// `$0, $1, $2` for three, counted from `first`.
std::string listed_operands(size_t count, size_t first = 0);

/// The smallest pieces of C's expressions. The type of a value in the Draft is the one that it has in C, so a vector is
/// padded, and one of bool is a mask of whatever width it came with.
class Terms {
public:
    Terms(Draft& draft, Library& library) : draft_(draft), library_(library) {}

    Draft& draft() const { return draft_; }
    Library& library() const { return library_; }
    Type type_of(Value value) const { return draft_[value].type; }

    Value literal(Scalar value);
    Value integer(int64_t value) { return literal({Type::signed_int(64), value}); }
    /// In every lane.
    Value constant(Type type, int64_t value) { return splat(type, literal(Scalar::from_int(type.element(), value))); }
    Value splat(Type type, Value scalar);
    /// Of scalars, with the meaning that C gives it.
    Value infix(Type result, Value a, std::string_view symbol, Value b);
    /// Marks a value as one that is better written again than given a name that says nothing.
    Value repeated(Value value);
    /// A sum of indices, either of which may be absent.
    Value plus(Value a, Value b);
    Value plus(Value index, int64_t constant);

    Value call(const Function& function, Type result, std::vector<Value> operands);
    /// Of the first operand's type.
    Value call(std::string_view word, std::vector<Value> operands);
    /// The pattern that calls it with all its operands.
    std::string call_pattern(const Function& function, size_t operands);
    /// Between numbers. A float must be within the range of the integer that it becomes.
    Value convert(Type to, Value value);
    /// A bool, or a mask as wide as the type.
    Value mask_for(Type type, Value mask) { return type.is_vector() ? convert(mask_of(type), mask) : mask; }
    /// A bool or a mask as zero or one, and a number as whether it is not zero.
    Value number_of(Type to, Value truth);
    Value truth_of(Value number);

private:
    Draft& draft_;
    Library& library_;
    /// The Draft would take equal texts for one value, whatever their types.
    std::map<std::pair<std::string, std::string>, Value> literals_;
};

} // namespace lw::source::c
