#include "app/window/export/code/guidance.h"

#include <QDir>
#include <QRegularExpression>

namespace lw {
namespace {

QString shell_word(QString word) {
    static const QRegularExpression harmless(R"(\A[A-Za-z0-9_./+-]*\z)");
    return word.contains(harmless) ? word : '\'' + word.replace('\'', R"('\'')") + '\'';
}

} // namespace

QString about(CodeFormat format) {
    switch (format) {
    case CodeFormat::C:
        return "Readable C11. It needs GCC or Clang, with OpenMP for parallel loops.";
    case CodeFormat::Cpp:
        return "Readable C++17. It needs GCC or Clang, with OpenMP for parallel loops.";
    case CodeFormat::Object:
        return "The code that is timed here, as a static library. It needs a linker for the target.";
    case CodeFormat::Cuda:
        return "The GPU branch, for NVIDIA's devices. It needs a C compiler and the CUDA Toolkit.";
    case CodeFormat::Hip:
        return "The CUDA branch, for AMD's devices. It needs a C compiler and ROCm's HIP.";
    case CodeFormat::OpenCl:
        return "The GPU branch. It needs a C compiler, OpenCL's headers and loader, and a driver.";
    default:
        return "Vulkan modules with their bindings and launches in JSON. There is nothing to build.";
    }
}

QString about(CodeForm form) {
    switch (form) {
    case CodeForm::Library:
        return "A function with Halide's signature, for your own program to call.";
    case CodeForm::Executable:
        return "Also a program that runs and times it on .npy files.";
    default:
        return "Also a program that takes commands on standard input, a line at a time.";
    }
}

QStringList build_commands(const CodeRequest& request, const QString& name, const QString& folder) {
    if (request.format == CodeFormat::Spirv) {
        return {};
    }
    const QString path = shortened_path(folder);
    QStringList lines{"cd " + (path.startsWith("~/") ? "~/" + shell_word(path.mid(2)) : shell_word(path)),
                      "cmake -B build && cmake --build build"};
    if (request.form != CodeForm::Library) {
        lines << "build/" + name + " --help";
    }
    return lines;
}

QString shortened_path(const QString& path) {
    return path.startsWith(QDir::homePath() + '/') ? '~' + path.mid(QDir::homePath().size()) : path;
}

} // namespace lw
