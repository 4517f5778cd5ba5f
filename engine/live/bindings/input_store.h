#pragma once

#include "engine/live/bindings/pictures.h"

#include <functional>
#include <map>

namespace lw {

/// The data that a binding names.
struct BoundInput {
    SharedArray array;
    /// How a picture was converted, if it was.
    std::string conversion;
    /// Typed values, such as a kernel's weights, say nothing about the size of an output.
    bool suggests_size = true;
};

/// Keeps each input's data from one revision to the next, so that an edit reads and generates nothing.
class InputStore {
public:
    using Reader = std::function<DataFile(const std::string& path)>;
    using Generator = std::function<void(Array& input)>;

    /// Without a generator, inputs are noise.
    InputStore(Reader read, Generator generate) : read_(std::move(read)), generate_(std::move(generate)) {}

    /// Throws DataError. A file is read again when it has changed.
    BoundInput bound(const std::string& name, const std::string& binding, const InputForm& form);
    SharedArray generated(const std::string& name, Type type, const Shape& shape);
    /// Frees the inputs that are not named.
    void keep_only(const std::vector<std::string>& names);

private:
    struct Entry {
        /// The binding, and for a file its size and time. Empty for a generated input.
        std::string source;
        InputForm form;
        BoundInput input;
    };

    BoundInput load(const std::string& name, const std::string& binding, const InputForm& form) const;
    BoundInput load_file(const std::string& path, const InputForm& form) const;

    Reader read_;
    Generator generate_;
    std::map<std::string, Entry> entries_;
};

} // namespace lw
