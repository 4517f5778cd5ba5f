#pragma once

// The files that host code loads. Every reading of a document needs them, whoever asks for it, so the process keeps
// them.

#include "engine/front/program_facts.h"
#include "engine/live/array.h"

namespace lw {

/// The codecs lie above the engine, so a program hands them over before it reads a document. It throws DataError.
void set_data_file_reader(std::function<DataFile(const std::string& path)> read);

/// Null if there is no such file, and the same array for as long as the file stays the same. As in Halide's tools, a
/// grey picture has two dimensions. Any thread may call it. Throws DataError.
SharedArray loaded_file(const std::string& path);

std::optional<LoadedData> as_loaded_data(const SharedArray& array);

} // namespace lw
