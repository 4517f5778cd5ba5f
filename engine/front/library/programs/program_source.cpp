// The classes of Halide and its tool headers that only carry settings, which nothing here reads.

#include "engine/front/library/standard/standard.h"

namespace lw::front {
namespace {

constexpr SourceRow program_texts[] = {
    {"Argument", R"(struct Argument {
            string name;
            Halide::Type type;
            uint8_t dimensions = 0;
            bool __is_buffer = true;
            Argument() {}
            Argument(Halide::ImageParam in) : name(in.name()), type(in.type()), dimensions(in.dimensions()) {}
            Argument(Halide::Buffer<> in) : name(in.name()), type(in.type()), dimensions(in.dimensions()) {}
            template <class T> Argument(Halide::Param<T> in) : name(in.name()), type(in.type()), __is_buffer(false) {}
            bool is_buffer() const { return __is_buffer; }
            bool is_scalar() const { return !__is_buffer; }
            bool is_input() const { return true; }
            bool is_output() const { return false; }
        };)",
     ""},
    {"__arguments", "template <class... A> vector<Halide::Argument> __arguments(A... inputs) { return {inputs...}; }"},
    {"StmtOutputFormat", "struct StmtOutputFormat { static const int Text = 0; static const int HTML = 1; };", ""},
    {"OutputFileType", "using OutputFileType = __OutputFileType;", ""},
    {"__OutputFileType", R"(enum class __OutputFileType {
            assembly, bitcode, c_header, c_source, compiler_log, cpp_stub, featurization, function_info_header, hlpipe,
            llvm_assembly, object, python_extension, pytorch_wrapper, registration, schedule, static_library, stmt,
            conceptual_stmt, stmt_html, conceptual_stmt_html, device_code
        };)"},

    {"BenchmarkConfig", R"(struct BenchmarkConfig {
            double min_time = 0.1, max_time = 0.4;
            uint64_t max_iters_per_sample = 1000000;
            double accuracy = 0.03;
        };)",
     "Tools"},
    {"BenchmarkResult", R"(struct BenchmarkResult {
            double wall_time;
            uint64_t samples, iterations;
            double accuracy;
            operator double() const { return wall_time; }
        };)",
     "Tools"},
    {"__benchmark_result", "Halide::Tools::BenchmarkResult __benchmark_result(double s) { return {s, 1, 1, 0.0}; }"},
    {"benchmark_now", "auto benchmark_now() { return chrono::steady_clock::now(); }", "Tools"},
    {"benchmark_duration_seconds", R"(template <class T> double benchmark_duration_seconds(T start, T end) {
            return chrono::duration<double>(end - start).count();
        })",
     "Tools"},

    {"Point", "struct Point { int x = 0, y = 0; Point() {} Point(int x, int y) : x(x), y(y) {} };", "Trace"},
    {"Label", R"(struct Label {
            string text;
            Halide::Trace::Point pos;
            int fade_in_frames = 0;
            float h_scale = 1;
            Label() {}
            Label(string text, Halide::Trace::Point pos = {}, int frames = 0, float scale = 1)
                : text(text), pos(pos), fade_in_frames(frames), h_scale(scale) {}
        };)",
     "Trace"},
    {"FuncConfig", R"(struct FuncConfig {
            float zoom = -1;
            int load_cost = -1, store_cost = -1, color_dim = -2, blank_on_end_realization = -1;
            double min = 0, max = 0;
            uint32_t uninitialized_memory_color = 0xFFFFFFFF;
            Halide::Trace::Point pos;
            vector<Halide::Trace::Point> strides;
            vector<Halide::Trace::Label> labels;
            void merge_from(const FuncConfig& other) {}
            string to_trace_tag() const { return ""; }
        };)",
     "Trace"},
    {"GlobalConfig", R"(struct GlobalConfig {
            int decay_factor_during_compute = 1, decay_factor_after_compute = 2, hold_frames = 250, timestep = 10000;
            bool auto_layout = false;
            uint32_t default_uninitialized_memory_color = 0xFFFFFFFF;
            Halide::Trace::Point frame_size{1920, 1080}, auto_layout_grid{-1, -1}, auto_layout_pad{32, 32};
            string to_trace_tag() const { return ""; }
        };)",
     "Trace"},
};

} // namespace

SourceRows program_sources() {
    return program_texts;
}

} // namespace lw::front
