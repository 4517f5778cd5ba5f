#include "engine/front/library/halide_sources.h"

namespace lw::front {
namespace {

// All of this is run in namespace `std`.
constexpr SourceRow halide_texts[] = {
    {"__new_generator", "template <class T> unique_ptr<T> __new_generator(T*) { return unique_ptr<T>(new T{}); }"},
    {"GeneratorParamsMap", "using GeneratorParamsMap = map<string, string>;", ""},
    {"RegisterGenerator", R"(template <class T> struct RegisterGenerator {
            RegisterGenerator(const string& name) { Halide::Internal::__register_class<T>(name); }
        };)",
     ""},
    {"AutoschedulerParams", R"(struct AutoschedulerParams {
            string name;
            map<string, string> extra;
            string to_string() const {
                string text = name.empty() ? string() : "autoscheduler=" + name;
                for (const auto& [key, value] : extra) text += " autoscheduler." + key + "=" + value;
                return text;
            }
        };)",
     ""},
    // Its names are known everywhere anyway.
    {"NamesInterface", "struct NamesInterface {};", ""},

    // A handler may name these. None is thrown: a mistake in a pipeline is an error at its line.
    {"Error", R"(struct Error { string __what; const char* what() const { return __what.c_str(); } };)", ""},
    {"CompileError", "struct CompileError : Halide::Error {};", ""},
    {"RuntimeError", "struct RuntimeError : Halide::Error { RuntimeError(string what) { __what = what; } };", ""},
    {"__RuntimeError", "using __RuntimeError = Halide::RuntimeError;"},
    {"InternalError", "struct InternalError : Halide::Error {};", ""},
    {"exceptions_enabled", "bool exceptions_enabled() { return false; }", ""},

    {"__no_autoscheduler", "Halide::AutoschedulerParams __no_autoscheduler() { return {}; }"},

    // Halide has given these as a pointer, and now gives an optional.
    {"__constant", R"(template <class T> struct __constant {
            T* __held = nullptr;
            operator const T*() const { return __held; }
            operator optional<T>() const { return __held ? optional<T>(*__held) : optional<T>(); }
            explicit operator bool() const { return has_value(); }
            bool has_value() const { return __held != nullptr; }
            T value() const {
                if (!has_value()) throw "this Expr is no such constant";
                return *__held;
            }
            T operator*() const { return value(); }
            T value_or(T other) const { return has_value() ? *__held : other; }
            bool operator==(T other) const { return has_value() && *__held == other; }
            bool operator!=(T other) const { return !has_value() || *__held != other; }
            bool operator==(nullptr_t) const { return !has_value(); }
            bool operator!=(nullptr_t) const { return has_value(); }
        };)"},
    {"__constant_if", R"(template <class T> __constant<T> __constant_if(bool is_there, T value) {
            __constant<T> result;
            if (is_there) result.__held = new T(value);
            return result;
        })"},

    {"IntImm", "struct IntImm { Halide::Type type; int64_t value; };", "Internal"},
    {"UIntImm", "struct UIntImm { Halide::Type type; uint64_t value; };", "Internal"},
    {"FloatImm", "struct FloatImm { Halide::Type type; double value; };", "Internal"},
    {"Variable", "struct Variable { Halide::Type type; string name; };", "Internal"},
    {"__node_like",
     "template <class N, class V> N* __node_like(N*, Halide::Type type, V v) { return new N{type, v}; }"},

    // Funcs of one name are told apart only when the pipeline is finished.
    {"__by_name", R"(template <class F> map<string, F> __by_name(const vector<F>& funcs) {
            map<string, F> all;
            for (const F& func : funcs) {
                string name = func.name();
                for (int i = 1; all.count(name) != 0; i++) name = func.name() + "$" + to_string(i);
                all.insert({name, func});
            }
            return all;
        })"},
    {"__loop", "struct __loop { string var; };"},
    {"__stage_schedule", R"(struct __stage_schedule {
            vector<__loop> __dims, __rvars;
            const vector<__loop>& dims() const { return __dims; }
            const vector<__loop>& rvars() const { return __rvars; }
        };)"},
    {"__schedule_with", R"(__stage_schedule __schedule_with(const vector<string>& dims, const vector<string>& rvars) {
            __stage_schedule schedule;
            for (const string& name : dims) schedule.__dims.push_back({name});
            for (const string& name : rvars) schedule.__rvars.push_back({name});
            return schedule;
        })"},
};

} // namespace

SourceRows halide_sources() {
    return halide_texts;
}

} // namespace lw::front
