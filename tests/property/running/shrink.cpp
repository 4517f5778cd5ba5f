#include "tests/property/running/shrink.h"

#include <algorithm>

namespace lw::property {
namespace {

bool mentions(const Line& line, const std::string& name) {
    return find_word(line.text, name) != std::string::npos;
}

/// The name in `Func name ...`, or nothing.
std::string func_declared_by(const Line& line) {
    return line.text.starts_with("Func ") ? line.text.substr(5, line.text.find_first_of("( ", 5) - 5) : "";
}

bool is_about(const Line& line, const std::string& func) {
    return find_word(line.text, func) == 0 || func_declared_by(line) == func;
}

void replace_word(std::string& text, const std::string& from, const std::string& to) {
    for (size_t at = find_word(text, from); at != std::string::npos; at = find_word(text, from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
}

class Shrinker {
public:
    Shrinker(Case test, const std::function<bool(const Case&)>& still_fails)
        : best_(std::move(test)), still_fails_(still_fails) {}

    Case run() {
        std::string before;
        while (before != source_of(best_)) {
            before = source_of(best_);
            drop_each(&Case::trials, 1);
            drop_each(&Case::outputs, 1);
            drop_funcs();
            drop_each(&Case::lines, 0);
            drop_parts();
            shrink_trial();
        }
        return best_;
    }

private:
    bool attempt(const std::function<void(Case&)>& change) {
        Case smaller = best_;
        change(smaller);
        if (source_of(smaller) == source_of(best_) || !still_fails_(smaller)) {
            return false;
        }
        best_ = std::move(smaller);
        return true;
    }

    /// From the last, since later lines need earlier ones.
    template <typename T>
    void drop_each(std::vector<T> Case::* items, size_t least) {
        for (size_t at = (best_.*items).size(); at-- > 0 && (best_.*items).size() > least;) {
            attempt([&](Case& test) { (test.*items).erase((test.*items).begin() + static_cast<std::ptrdiff_t>(at)); });
        }
    }

    /// Whoever read the Func reads one of its sources instead.
    static void bypass(Case& test, const std::string& func, const std::string& source) {
        std::erase_if(test.lines, [&](const Line& line) { return is_about(line, func); });
        std::erase_if(test.lines, [&](const Line& line) { return is_about(line, source) && mentions(line, func); });
        for (Line& line : test.lines) {
            replace_word(line.text, func, source);
            for (std::string& part : line.optional_parts) {
                replace_word(part, func, source);
            }
        }
        std::erase(test.outputs, test.outputs.size() > 1 ? func : "");
        std::ranges::replace(test.outputs, func, source);
    }

    void drop_funcs() {
        std::vector<std::string> sources = {"in"};
        for (const Line& line : std::vector(best_.lines)) {
            const std::string func = func_declared_by(line);
            const auto replaces_it = [&](const std::string& source) {
                return mentions(line, source) && attempt([&](Case& test) { bypass(test, func, source); });
            };
            if (!func.empty() && !std::ranges::any_of(sources, replaces_it)) {
                sources.push_back(func);
            }
        }
    }

    void drop_parts() {
        for (size_t at = 0; at < best_.lines.size(); at++) {
            for (const std::string& part : std::vector(best_.lines[at].optional_parts)) {
                if (const size_t found = best_.lines[at].text.find(part); found != std::string::npos) {
                    attempt([&](Case& test) { test.lines[at].text.erase(found, part.size()); });
                }
            }
        }
    }

    void shrink_trial() {
        for (const int d : {0, 1}) {
            attempt([&](Case& test) { test.trials[0].min[d] = 0; });
            for (const int extent : {1, best_.trials[0].extent[d] / 2, best_.trials[0].extent[d] - 1}) {
                if (extent > 0 && attempt([&](Case& test) { test.trials[0].extent[d] = extent; })) {
                    break;
                }
            }
        }
    }

    Case best_;
    const std::function<bool(const Case&)>& still_fails_;
};

} // namespace

Case shrink(Case test, const std::function<bool(const Case&)>& still_fails) {
    return Shrinker(std::move(test), still_fails).run();
}

} // namespace lw::property
