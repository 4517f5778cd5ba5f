#include "tests/stored/cases.h"

#include "app/files/data_files.h"
#include "app/files/npy.h"
#include "engine/live/bindings/numbers.h"
#include "engine/live/system/files.h"

#include <zip.h>

#include <algorithm>
#include <cmath>

namespace lw {

namespace fs = std::filesystem;

/// Of the largest expected magnitude: it leaves room for fused and reordered arithmetic.
constexpr double float_tolerance = 1e-4;

std::vector<fs::path> pipelines_under(const char* folder) {
    std::vector<fs::path> found;
    for (const fs::directory_entry& entry :
         fs::recursive_directory_iterator(fs::path(LOOPWRIGHT_SOURCE_DIR) / folder)) {
        if (entry.path().extension() == ".cpp") {
            found.push_back(entry.path());
        }
    }
    std::ranges::sort(found);
    return found;
}

StoredArrays stored_arrays(fs::path source, const char* extension) {
    const std::unique_ptr<zip_t, void (*)(zip_t*)> archive(
        zip_open(source.replace_extension(extension).c_str(), ZIP_RDONLY, nullptr), zip_discard);
    StoredArrays arrays;
    for (zip_int64_t index = 0; archive && index < zip_get_num_entries(archive.get(), 0); index++) {
        zip_stat_t entry;
        zip_stat_index(archive.get(), index, 0, &entry);
        std::string& bytes = arrays[fs::path(entry.name).stem()] = std::string(entry.size, '\0');
        zip_file_t* file = zip_fopen_index(archive.get(), index, 0);
        EXPECT_EQ(zip_fread(file, bytes.data(), bytes.size()), std::ssize(bytes));
        zip_fclose(file);
    }
    return arrays;
}

std::optional<CaseMark> find_mark(const std::string& source, std::string_view mark) {
    const size_t at = source.find(mark);
    if (at == std::string::npos) {
        return std::nullopt;
    }
    const std::string_view before = std::string_view(source).substr(0, at);
    return CaseMark{static_cast<int>(std::ranges::count(before, '\n')) + 1,
                    std::string(split_at(std::string_view(source).substr(at + mark.size()), "\n").front())};
}

void expect_same(const std::string& name, const Array& got, const Array& want, double slack) {
    ASSERT_EQ(to_string(got.type()), to_string(want.type())) << name;
    ASSERT_EQ(to_string(got.shape()), to_string(want.shape())) << name;
    double largest = 0;
    for (const double value : values_of(want)) {
        largest = std::isfinite(value) ? std::max(largest, std::abs(value)) : largest;
    }
    for (int64_t offset = 0; offset < want.count(); offset++) {
        const Scalar a = got.get(offset);
        const Scalar b = want.get(offset);
        const bool close = b.type.is_float() && (std::abs(a.to_double() - b.to_double()) <= float_tolerance * largest ||
                                                 (std::isnan(a.to_double()) && std::isnan(b.to_double())));
        const bool within_slack = slack > 0 && std::abs(a.to_double() - b.to_double()) <= slack;
        ASSERT_TRUE(a == b || close || within_slack)
            << "element " << offset << " of " << name << " is " << to_binding(a) << ", not " << to_binding(b);
    }
}

double slack_of(const fs::path& source) {
    return std::stod(find_mark(read_file(source), "// tolerance:").value_or(CaseMark{0, "0"}).text);
}

void expect_stored_result(const fs::path& source, const StoredArrays& stored, const CaseRunner& run) {
    const Scratch scratch;
    std::vector<std::string> words;
    std::map<std::string, SharedArray> expected;
    for (const auto& [key, bytes] : stored) {
        const std::string name = key.substr(key.find('.') + 1);
        words.push_back(name + "=" + scratch.path(name + ".npy"));
        if (key.starts_with("in.")) {
            scratch.write(name + ".npy", bytes);
        } else {
            expected[name] = decode_npy(bytes);
        }
    }
    ASSERT_FALSE(expected.empty()) << "no stored result";
    const Outcome outcome = run(scratch, words);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    for (const auto& [name, want] : expected) {
        expect_same(name, *read_data_file(scratch.path(name + ".npy")).array, *want, slack_of(source));
    }
}

std::string case_name(const testing::TestParamInfo<fs::path>& info) {
    return info.param.parent_path().filename().string() + "_" + info.param.stem().string();
}

std::vector<fs::path> cpu_pipelines() {
    std::vector<fs::path> found = pipelines_under("tests/cases");
    std::erase_if(found, [](const fs::path& path) {
        return path.parent_path().filename() == "gpu" && !find_mark(read_file(path), "has_gpu_feature");
    });
    // What lies in a folder of a project is one of its further sources.
    std::ranges::copy_if(pipelines_under("tests/projects"), std::back_inserter(found),
                         [](const fs::path& path) { return path.parent_path().filename() == "projects"; });
    return found;
}

std::vector<fs::path> gpu_pipelines() {
    std::vector<fs::path> found;
    for (const char* folder : {"tests/cases/gpu", "tests/cases/gpu_apps", "tests/bench/workloads"}) {
        std::ranges::copy(pipelines_under(folder), std::back_inserter(found));
    }
    return found;
}

StoredArrays stored_for_gpu(const fs::path& source) {
    const StoredArrays own = stored_arrays(source, ".gpu.npz");
    return own.empty() ? stored_arrays(source) : own;
}

std::vector<std::string> words_of_case(const fs::path& source) {
    const std::string arguments =
        find_mark(read_file(source), "// args:").value_or(CaseMark{0, "--extents estimate"}).text;
    std::vector<std::string> words;
    for (const std::string_view word : split_at(arguments, " ")) {
        if (!word.empty()) {
            // Further sources and include folders are named from the case's own folder.
            const fs::path file = source.parent_path() / word;
            words.push_back(fs::exists(file) ? file.string() : std::string(word));
        }
    }
    return words;
}

std::string extents_on_gpu(const fs::path& source) {
    const StoredArrays stored = stored_for_gpu(source);
    std::string extents = "estimate";
    if (source.parent_path().filename() == "workloads") {
        extents.clear();
        const SharedArray output = decode_npy(stored.lower_bound("out.")->second);
        for (const Axis& axis : output->shape()) {
            extents += (extents.empty() ? "" : ",") + std::to_string(axis.extent);
        }
    }
    return extents;
}

} // namespace lw
