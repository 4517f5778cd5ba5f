#include "tests/exports/spirv/described_host.h"

#include "engine/live/system/files.h"
#include "tests/exports/spirv/described_values.h"

#include <algorithm>
#include <condition_variable>
#include <cstring>
#include <future>

namespace lw::described {
namespace {

const Json& named(const Json& list, const std::string& name) {
    const auto found = std::ranges::find_if(list, [&](const Json& each) { return each.at("name") == name; });
    return found != list.end() ? *found : throw std::runtime_error("nothing is called " + name);
}

class Host {
public:
    explicit Host(const std::string& path)
        : folder_(std::filesystem::path(path).parent_path()), description_(Json::parse(read_file(path))) {}

    Printed run(const std::map<std::string, std::shared_ptr<Array>>& arrays,
                const std::map<std::string, double>& scalars) {
        Scope scope{&description_.at("shared")};
        for (const Json& parameter : description_.at("parameters")) {
            const std::string name = parameter.at("name");
            if (parameter.at("kind") == "scalar") {
                const Json unbound = parameter.value("estimate", parameter.value("default", Json(0)));
                const Type type = type_named(parameter.at("type"));
                scope.variables[name] =
                    scalars.contains(name) ? Scalar::from_double(type, scalars.at(name)) : scalar_of(type, unbound);
            } else {
                take_array(named(description_.at("buffers"), name), *arrays.at(name), scope);
            }
        }
        for (const Json& buffer : description_.at("buffers")) {
            if (buffer.at("kind") == "constant") {
                take_constant(buffer, scope);
            }
        }
        const std::scoped_lock lock(turn_);
        take_steps(description_.at("steps"), scope);
        device_.check_reports();
        for (const auto& [name, array] : arrays) {
            std::memcpy(array->data(), scope.buffers.at(name)->bytes.data(), array->bytes());
        }
        return printed_;
    }

private:
    static Memory& add_memory(const Json& buffer, Scope& scope) {
        auto& memory = scope.buffers[buffer.at("name")] = std::make_shared<Memory>(type_named(buffer.at("type")));
        memory->device_is_stale = buffer.at("kind") == "input" || buffer.at("kind") == "constant";
        return *memory;
    }

    static void take_array(const Json& buffer, const Array& array, Scope& scope) {
        Memory& memory = add_memory(buffer, scope);
        memory.bytes.assign(array.data(), array.data() + array.bytes());
        for (int d = 0; const Json& names : buffer.at("dimensions")) {
            const auto [min, extent, stride] =
                memory.dimensions.emplace_back(array.shape()[d].min, array.shape()[d].extent, array.stride(d));
            for (const auto& [key, value] : {std::pair("min", min), {"extent", extent}, {"stride", stride}}) {
                scope.variables[names.at(key)] = Scalar::from_int(Type::index(), value);
            }
            d++;
        }
    }

    static void take_constant(const Json& buffer, Scope& scope) {
        Memory& memory = add_memory(buffer, scope);
        const std::string digits = buffer.at("contents");
        for (size_t at = 0; at < digits.size(); at += 2) {
            memory.bytes.push_back(static_cast<std::byte>(std::stoi(digits.substr(at, 2), nullptr, 16)));
        }
        for (const Json& dimension : buffer.at("dimensions")) {
            memory.dimensions.push_back({dimension.at("min"), dimension.at("extent"), dimension.at("stride")});
        }
    }

    void take_steps(const Json& steps, Scope& scope) {
        using Taker = void (Host::*)(const Json&, Scope&);
        static const std::map<std::string, Taker> takers{
            {"let", &Host::let},           {"for", &Host::loop},      {"if", &Host::branch},
            {"check", &Host::check},       {"print", &Host::print},   {"store", &Host::store},
            {"allocate", &Host::allocate}, {"free", &Host::release},  {"copy", &Host::copy},
            {"launch", &Host::launch},     {"fork", &Host::fork},     {"semaphore", &Host::signal},
            {"acquire", &Host::signal},    {"release", &Host::signal}};
        for (const Json& step : steps) {
            (this->*takers.at(step.at("do")))(step, scope);
        }
    }

    void let(const Json& step, Scope& scope) { scope.bind(step.at("name"), step.at("value")); }

    void loop(const Json& step, Scope& scope) {
        const int64_t min = scope.integer(step.at("min"));
        for (int64_t turn = 0, extent = scope.integer(step.at("extent")); turn < extent; turn++) {
            scope.variables[step.at("name")] = Scalar::from_int(Type::index(), min + turn);
            take_steps(step.at("steps"), scope);
        }
    }

    void branch(const Json& step, Scope& scope) {
        take_steps(step.at(scope.integer(step.at("condition")) != 0 ? "then" : "else"), scope);
    }

    void check(const Json& step, Scope& scope) {
        if (scope.integer(step.at("condition")) == 0) {
            throw std::runtime_error(step.at("message"));
        }
    }

    void print(const Json& step, Scope&) { printed_.push_back(step.at("message")); }

    void store(const Json& step, Scope& scope) {
        std::vector<std::pair<Scalar, std::byte*>> lanes;
        for (int lane = 0; lane < scope.lanes(step.at("value")); lane++) {
            if (!step.contains("mask") || scope.integer(step["mask"], lane) != 0) {
                lanes.emplace_back(
                    scope.value(step.at("value"), lane),
                    scope.element(step.at("buffer"), step.at("at").get_ref<const Json::array_t&>(), lane));
            }
        }
        for (const auto& [value, place] : lanes) {
            put(value, place);
        }
    }

    void allocate(const Json& step, Scope& scope) {
        Memory& memory = add_memory(named(description_.at("buffers"), step.at("buffer")), scope);
        memory.dimensions.resize(step.at("order").size());
        int64_t count = 1;
        for (const size_t d : step.at("order")) {
            const Json& dimension = step.at("dimensions").at(d);
            memory.dimensions[d] = {scope.integer(dimension.at("min")), scope.integer(dimension.at("extent")), count};
            count *= std::max<int64_t>(memory.dimensions[d].extent, 0);
        }
        memory.bytes.resize(count * memory.type.bytes());
    }

    void release(const Json& step, Scope& scope) {
        device_.queue().finish();
        if (std::unique_ptr<VulkanBuffer>& twin = scope.buffers.at(step.at("buffer"))->twin) {
            device_.give_back(std::move(twin));
        }
        scope.buffers.erase(step.at("buffer"));
    }

    static size_t bound_bytes(const Memory& memory) { return std::max<size_t>((memory.bytes.size() + 3) / 4 * 4, 4); }

    const VulkanBuffer& twin_of(Memory& memory) {
        if (!memory.twin) {
            memory.twin = device_.take_buffer(bound_bytes(memory));
        }
        return *memory.twin;
    }

    void copy(const Json& step, Scope& scope) {
        Memory& memory = *scope.buffers.at(step.at("buffer"));
        const bool to_host = step.at("to") == "host";
        if (to_host && std::exchange(memory.host_is_stale, false)) {
            device_.queue().download({}, twin_of(memory), memory.bytes);
        } else if (!to_host && memory.device_is_stale) {
            device_.queue().upload({}, memory.bytes, twin_of(memory));
            memory.device_is_stale = step.value("stays_stale", false);
        }
        (to_host ? memory.device_is_stale : memory.host_is_stale) |= step.at("will_write").get<bool>();
    }

    std::vector<Device::Bound> bindings_of(const Json& kernel, size_t status_bytes, size_t argument_bytes,
                                           Scope& scope) {
        VkBuffer scratch = device_.queue().scratch().handle;
        std::vector<Device::Bound> bindings{{scratch, DeviceQueue::padded_size(status_bytes)},
                                            {scratch, DeviceQueue::padded_size(argument_bytes)}};
        for (const Json& binding : kernel.at("bindings")) {
            Memory& memory = *scope.buffers.at(binding.at("buffer"));
            if (named(description_.at("buffers"), binding.at("buffer")).at("kind") == "constant") {
                copy({{"buffer", binding.at("buffer")}, {"to", "device"}, {"will_write", false}}, scope);
            }
            memory.host_is_stale |= binding.at("writes").get<bool>();
            bindings.resize(binding.at("binding").get<size_t>());
            bindings.emplace_back(twin_of(memory).handle, bound_bytes(memory));
        }
        return bindings;
    }

    static std::vector<std::byte> arguments_of(const Json& block, const Json& values, const Scope& scope) {
        std::vector<std::byte> bytes(block.is_null() ? 0 : block.at("bytes").get<size_t>());
        for (size_t index = 0; index < values.size(); index++) {
            const Json& member = block.at("members").at(index);
            const Type type = type_named(member.at("type"));
            put(scope.value(values[index]).cast_to(type.bits < 32 ? Type::index() : type),
                &bytes.at(member.at("offset")));
        }
        return bytes;
    }

    std::shared_ptr<Device::ComputePipeline> pipeline_of(const Json& kernel, const Json& step, const Scope& scope) {
        const std::string bytes = read_file(folder_ / kernel.at("module").get<std::string>());
        KernelModule module{kernel.at("name"), std::vector<uint32_t>(bytes.size() / 4)};
        std::memcpy(module.words.data(), bytes.data(), bytes.size());
        std::vector<int32_t> constants;
        for (const Json& constant : step.at("specialization_constants")) {
            constants.push_back(static_cast<int32_t>(scope.integer(constant)));
        }
        return device_.pipeline({.module = std::make_shared<const KernelModule>(std::move(module)),
                                 .buffers = std::vector<KernelCode::Binding>(kernel.at("bindings").size())},
                                constants);
    }

    void read_status(const Json& status, std::span<const uint32_t> words) {
        for (uint32_t line = 0; status.contains("prints") && line < words[status["print_word"]]; line++) {
            const size_t at =
                status["print_word"].get<size_t>() + 1 + line * status.at("words_per_print").get<size_t>();
            printed_.push_back(status["prints"].at(words[at]).at("message"));
        }
        if (words[0] != 0) {
            throw std::runtime_error(status.at("reports").at(words[0] - 1).at("message"));
        }
    }

    void launch(const Json& step, Scope& scope) {
        const Json& kernel = named(description_.at("kernels"), step.at("kernel"));
        std::array<uint32_t, 3> groups{};
        for (size_t axis = 0; axis < groups.size(); axis++) {
            if (scope.integer(step.at("groups")[axis]) < 1 || scope.integer(step.at("group_size")[axis]) < 1) {
                return;
            }
            groups[axis] = scope.integer(step["groups"][axis]);
        }
        const Json& status = kernel.at("status");
        const size_t status_bytes = status.is_null() ? 0 : 4 * status.at("words").get<size_t>();
        const std::vector<std::byte> arguments = arguments_of(kernel.at("arguments"), step.at("arguments"), scope);
        const std::vector<Device::Bound> bindings = bindings_of(kernel, status_bytes, arguments.size(), scope);
        const auto pipeline = pipeline_of(kernel, step, scope);
        std::vector<uint32_t> words(status_bytes / 4);
        device_.queue().listener = [&](const DeviceQueue::Receipt& receipt) {
            std::ranges::copy(receipt.status, reinterpret_cast<std::byte*>(words.data()));
        };
        device_.queue().dispatch(StmtId{0},
                                 {pipeline->handle, pipeline->layout, device_.descriptors(bindings), groups, arguments,
                                  arguments.empty() || kernel["arguments"].at("in") == "push_constants", status_bytes});
        device_.queue().finish();
        if (!words.empty()) {
            read_status(status, words);
        }
    }

    /// The two sides take turns, and one gives way only where it has to wait.
    void fork(const Json& step, Scope& scope) {
        auto producer = std::async(std::launch::async, [&, own = scope]() mutable {
            const std::scoped_lock lock(turn_);
            take_steps(step.at("producer"), own);
        });
        take_steps(step.at("consumer"), scope);
        turn_.unlock();
        producer.wait();
        turn_.lock();
        producer.get();
    }

    void signal(const Json& step, Scope& scope) {
        const int64_t count = std::max<int64_t>(scope.integer(step.at("count")), 0);
        if (step.at("do") == "semaphore") {
            scope.semaphores[step.at("name")] = std::make_shared<int64_t>(scope.integer(step["count"]));
            return;
        }
        int64_t& held = *scope.semaphores.at(step.at("name"));
        if (step["do"] == "acquire") {
            released_.wait(turn_, [&] { return count == 0 || held >= count; });
        }
        held += step["do"] == "acquire" ? -count : count;
        released_.notify_all();
    }

    std::filesystem::path folder_;
    const Json description_;
    Device device_{""};
    std::mutex turn_;
    std::condition_variable_any released_;
    Printed printed_;
};

} // namespace

Printed run(const std::string& description, const std::map<std::string, std::shared_ptr<Array>>& arrays,
            const std::map<std::string, double>& scalars) {
    return Host(description).run(arrays, scalars);
}

} // namespace lw::described
