#include "engine/live/bindings/input_store.h"

#include "engine/live/bindings/made_inputs.h"
#include "engine/live/bindings/numbers.h"
#include "engine/live/request.h"
#include "engine/live/system/files.h"
#include "engine/live/test_picture.h"

#include <fmt/core.h>

#include <algorithm>

namespace lw {
namespace {

constexpr std::string_view noise_prefix = "noise:";
constexpr std::string_view values_prefix = "values:";
constexpr std::string_view picture_prefix = "picture:";

std::string dimensions_text(int count) {
    return fmt::format("{} dimension{}", count, count == 1 ? "" : "s");
}

void require_form(const Array& array, const std::string& binding, const InputForm& form) {
    if (array.type() != form.type) {
        throw DataError(
            fmt::format("its type is {}, but '{}' holds {}", to_string(form.type), binding, to_string(array.type())));
    }
    if (array.dimensions() != form.dimensions) {
        throw DataError(fmt::format("it has {}, but '{}' has {} ({})", dimensions_text(form.dimensions), binding,
                                    array.dimensions(), to_string(array.shape())));
    }
    if (array.count() == 0) {
        throw DataError(fmt::format("'{}' is empty ({})", binding, to_string(array.shape())));
    }
}

SharedArray make_picture(Type type, const Shape& shape) {
    auto array = std::make_shared<Array>(type, shape);
    fill_test_picture(*array);
    return array;
}

} // namespace

bool is_made_to_fit(std::string_view binding) {
    return binding == "picture:fit" || binding == "noise:fit" || binding.starts_with("noise:fit:");
}

bool names_a_data_file(std::string_view binding) {
    return !binding.empty() && !binding.starts_with(noise_prefix) && !binding.starts_with(values_prefix) &&
           !binding.starts_with(picture_prefix);
}

BoundInput InputStore::bound(const std::string& name, const std::string& binding, const InputForm& form) {
    const std::string source = binding + ' ' + version_of_file(binding);
    Entry& entry = entries_[name];
    if (entry.source != source || entry.form != form) {
        entry = Entry{source, form, load(name, binding, form)};
    }
    return entry.input;
}

SharedArray InputStore::generated(const std::string& name, Type type, const Shape& shape) {
    Entry& entry = entries_[name];
    const SharedArray& old = entry.input.array;
    if (!entry.source.empty() || !old || old->type() != type || old->shape() != shape) {
        auto array = std::make_shared<Array>(type, shape);
        if (generate_) {
            generate_(*array);
        } else {
            fill_noise(*array, name);
        }
        entry = Entry{.input = {array}};
    }
    return entry.input.array;
}

SharedArray InputStore::fitted(const std::string& name, const std::string& binding, Type type, const Shape& shape) {
    Entry& entry = entries_[name];
    const SharedArray& old = entry.input.array;
    if (entry.source != binding || old->type() != type || old->shape() != shape) {
        const SharedArray array = binding.starts_with(picture_prefix)
                                      ? make_picture(type, shape)
                                      : make_noise(type, name, binding.substr(noise_prefix.size()), shape);
        entry = Entry{.source = binding, .input = {array}};
    }
    return entry.input.array;
}

DataForm InputStore::form_of(const std::string& name, const std::string& binding) {
    if (!names_a_data_file(binding)) {
        const std::vector<std::string_view> parts = split_at(binding, ":");
        const std::optional<SizeChoice> size = binding.starts_with(values_prefix) ? std::nullopt : parse_size(parts[1]);
        return {.dimensions = size ? std::optional(static_cast<int>(size->shape.size())) : std::nullopt};
    }
    const std::string source = binding + ' ' + version_of_file(binding);
    if (forms_[name].first != source) {
        const DataFile file = read_(binding);
        const bool is_grey = file.is_picture && file.array->shape().back().extent == 1;
        forms_[name] = {source, {file.array->type(), is_grey ? 2 : file.array->dimensions()}};
    }
    return forms_[name].second;
}

void InputStore::keep_only(const std::vector<std::string>& names) {
    std::erase_if(entries_, [&](const auto& entry) { return std::ranges::find(names, entry.first) == names.end(); });
}

BoundInput InputStore::load(const std::string& name, const std::string& binding, const InputForm& form) const {
    const std::string_view text = binding;
    BoundInput input;
    if (text.starts_with(noise_prefix)) {
        input.array = make_noise(form.type, name, text.substr(noise_prefix.size()));
    } else if (text.starts_with(picture_prefix)) {
        input.array = make_picture(form.type, parse_made_size("picture", text.substr(picture_prefix.size())));
    } else if (text.starts_with(values_prefix)) {
        input.array = make_values(form.type, form.dimensions, text.substr(values_prefix.size()));
        input.suggests_size = false;
    } else {
        input = load_file(binding, form);
    }
    require_form(*input.array, binding, form);
    return input;
}

BoundInput InputStore::load_file(const std::string& path, const InputForm& form) const {
    const DataFile file = read_(path);
    if (!file.is_picture) {
        return {file.array};
    }
    if (form.dimensions != 2 && form.dimensions != 3) {
        throw DataError(
            fmt::format("it has {}, but '{}' is a picture, which has 2 or 3", dimensions_text(form.dimensions), path));
    }
    ConvertedPicture converted = convert_picture(file.array, form);
    return {std::move(converted.array), std::move(converted.conversion)};
}

} // namespace lw
