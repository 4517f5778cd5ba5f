#pragma once

#include <string>
#include <utility>
#include <vector>

#include "Halide.h"

namespace dsp {

// A reference to a Tuple-valued Func, read and written as a V.
template<typename V>
class TypedRef : public V {
    Halide::FuncRef ref_;

public:
    explicit TypedRef(const Halide::FuncRef &ref)
        : V(ref.function().has_pure_definition() ? V(Halide::Tuple(ref)) : V()), ref_(ref) {}

    Halide::Stage operator=(const V &v) { return ref_ = static_cast<Halide::Tuple>(v); }
    Halide::Stage operator=(const TypedRef &v) { return *this = static_cast<const V &>(v); }
};

template<typename V>
class TypedFunc : public Halide::Func {
public:
    using Halide::Func::Func;
    TypedFunc() = default;

    template<typename... Args>
    TypedRef<V> operator()(Args &&...args) const {
        return TypedRef<V>(Halide::Func::operator()(std::forward<Args>(args)...));
    }
};

}  // namespace dsp
