#pragma once

#include "engine/live/array.h"

#include <filesystem>
#include <functional>

namespace lw {

/// A folder of one test's own, which is deleted with it. While it lives, the cache of object code lies in it too.
class Scratch {
public:
    Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();

    std::string path(const std::string& name = "") const { return folder_ / name; }
    /// By renaming, as editors save. Gives the path.
    std::string write(const std::string& name, std::string_view bytes) const;

private:
    std::filesystem::path folder_;
};

std::shared_ptr<Array> array_of(Type type, const Shape& shape, const std::vector<double>& values);
std::vector<double> values_of(const Array& array);

/// A run of this would take centuries.
constexpr std::string_view endless_sketch = R"(Var x("x");
Func endless("endless");
RDom r(0, 2000000000, 0, 2000000000);
endless(x) = cast<uint32_t>(x);
endless(x) = (endless(x) ^ (endless(x) >> 3)) * 5 + cast<uint32_t>(r.x + r.y);
endless.realize({1});
)";

/// The text of one of the pipelines in tests/bench/workloads.
std::string workload_text(const std::string& name);
/// Throws unless `old` occurs in the text.
std::string replaced(std::string text, std::string_view old, std::string_view with);

/// Polls until the condition holds. Gives false if it never does in a time that no healthy run comes near.
bool eventually(const std::function<bool()>& condition);
/// A process that has ended counts as gone, though nobody has waited for it yet.
bool is_running(int process);

} // namespace lw
