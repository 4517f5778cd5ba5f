#pragma once

#include "engine/base/listing.h"
#include "engine/live/request.h"

#include <stop_token>

namespace lw {

struct Program;

enum class CodeFormat : uint8_t { C, Cpp, Object, Cuda, Hip, OpenCl, Spirv };
enum class CodeForm : uint8_t { Library, Executable, Server };

struct CodeRequest {
    /// The document is read afresh, for its target with the GPU feature that the format needs and no other.
    Request document;
    CodeFormat format = CodeFormat::C;
    CodeForm form = CodeForm::Library;
    /// Of the function, perhaps with namespaces: `filters::blur`. Empty for the generator's.
    std::string name;
};

struct ExportedFile {
    /// Without a folder.
    std::string name;
    std::string bytes;
    /// The same text with its links, for the files that people read: the pipeline's source and its kernels.
    std::optional<Listing> listing;
};

struct ExportedCode {
    /// As it was read for the export, with all messages. The listings have its ids.
    std::shared_ptr<const Program> program;
    /// None if there is an error. The one that people most want to read is first.
    std::vector<ExportedFile> files;
    /// Of the function as C knows it, of the files, and of a form's program.
    std::string name;
};

/// Runs no generated code and writes no file, but is no job for the window's thread. Throws Cancelled and DataError.
ExportedCode export_code(const CodeRequest& request, const std::stop_token& stop = {});

/// Makes the folder, and gives the paths. It replaces only what an export has written: for any other file that is in
/// the way it throws DataError, and has then written nothing.
std::vector<std::string> write_exported(const ExportedCode& code, const std::string& folder);

} // namespace lw
