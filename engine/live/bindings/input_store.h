#pragma once

#include "engine/live/bindings/pictures.h"

#include <functional>
#include <map>
#include <optional>

namespace lw {

/// The data that a binding names.
struct BoundInput {
    SharedArray array;
    /// How a picture was converted, if it was.
    std::string conversion;
    /// Typed values, such as a kernel's weights, say nothing about the size of an output.
    bool suggests_size = true;
};

/// What data tells of itself.
struct DataForm {
    std::optional<Type> type;
    std::optional<int> dimensions;
};

/// Whether a binding is `noise:fit` or `picture:fit`, which get the size that an input without a binding would.
bool is_made_to_fit(std::string_view binding);
bool names_a_data_file(std::string_view binding);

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
    /// For a binding that is made to fit. Throws DataError.
    SharedArray fitted(const std::string& name, const std::string& binding, Type type, const Shape& shape);
    /// Throws DataError.
    DataForm form_of(const std::string& name, const std::string& binding);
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
    /// With the source that each is of.
    std::map<std::string, std::pair<std::string, DataForm>> forms_;
};

} // namespace lw
