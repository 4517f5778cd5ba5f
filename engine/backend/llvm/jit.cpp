#include "engine/backend/llvm/jit.h"

#include "engine/backend/llvm/code_generator.h"
#include "engine/backend/llvm/linker.h"
#include "engine/backend/llvm/unit_notes.h"
#include "engine/base/cancel.h"
#include "engine/base/diagnostics.h"
#include "engine/runtime/pool.h"

#include <link.h>
#include <xxhash.h>

#include <algorithm>
#include <atomic>
#include <mutex>

namespace lw {

namespace {

/// Besides those of the latest program. They take some 50 KB each, and older ones are soon read from the store again.
constexpr size_t most_units_in_memory = 128;

/// The executable's notes, among which the linker has put its build id.
std::string build_notes() {
    std::string notes;
    const auto read_first = [](dl_phdr_info* image, size_t /*size*/, void* result) {
        for (const auto& segment : std::span(image->dlpi_phdr, image->dlpi_phnum)) {
            if (segment.p_type == PT_NOTE) {
                static_cast<std::string*>(result)->append(
                    reinterpret_cast<const char*>(image->dlpi_addr + segment.p_vaddr), segment.p_memsz);
            }
        }
        return 1;
    };
    dl_iterate_phdr(read_first, &notes);
    return notes;
}

std::string key_of(const machine::Unit& unit, const std::string& target) {
    static const std::string compiler = CodeGenerator::identity() + build_notes();
    const std::string all = compiler + target + '\n' + unit.structure;
    const XXH128_hash_t hash = XXH3_128bits(all.data(), all.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

/// A loop that updates a vector, which takes LLVM through most of its lazy set-up.
machine::Unit warm_up_unit() {
    using machine::Code;
    const Type vector = Type::floating(32).with_lanes(8);
    return {{
        {.code = Code::Argument, .is_pointer = true},
        {.code = Code::Argument, .payload = 8},
        {.code = Code::Constant},
        {.code = Code::Loop, .operands = {2, 1}},
        {.code = Code::Offset, .is_pointer = true, .operands = {0, 3}, .payload = 4},
        {.code = Code::Load, .type = vector, .operands = {4}, .payload = 1, .memory = 0},
        {.code = Code::Compute, .op = Op::Exp, .type = vector, .operands = {5}},
        {.code = Code::Store, .type = vector, .operands = {4, 6}, .payload = 1, .memory = 0},
        {.code = Code::EndLoop},
    }};
}

} // namespace

struct Jit::State {
    struct Remembered {
        NotedUnit unit;
        int64_t last_used = 0;
    };

    /// An object with its notes.
    std::string generate(const machine::Unit& unit, const Target& target);
    NotedUnit link(const std::string& object) { return {linker.link(object), notes_in(object)}; }
    /// Without code if there is none.
    NotedUnit from_store(const std::string& key);
    void forget_oldest();

    ObjectStore* store = nullptr;
    Linker linker;
    int64_t compiles = 0;
    /// Guards the two below while units are compiled.
    std::mutex mutex;
    std::vector<std::unique_ptr<CodeGenerator>> idle_generators;
    std::unordered_map<std::string, Remembered> remembered;
};

std::string Jit::State::generate(const machine::Unit& unit, const Target& target) {
    std::unique_ptr<CodeGenerator> generator;
    if (const std::scoped_lock lock(mutex); !idle_generators.empty()) {
        generator = std::move(idle_generators.back());
        idle_generators.pop_back();
    }
    if (!generator || generator->target() != target) {
        generator = std::make_unique<CodeGenerator>(target);
    }
    const auto start = std::chrono::steady_clock::now();
    std::string object = generator->object(unit);
    const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
    object = with_notes(std::move(object), {taken.count(), generator->spills()});
    const std::scoped_lock lock(mutex);
    idle_generators.push_back(std::move(generator));
    return object;
}

NotedUnit Jit::State::from_store(const std::string& key) {
    const std::optional<std::string> object = store ? store->find(key) : std::nullopt;
    try {
        return object ? link(*object) : NotedUnit();
    } catch (const InternalError&) {
        // A damaged entry is only a miss, and is about to be replaced.
        return {};
    }
}

void Jit::State::forget_oldest() {
    const auto last_used = [](const auto& entry) { return entry.second.last_used; };
    const size_t in_use = std::ranges::count(remembered, compiles, last_used);
    while (remembered.size() > in_use + most_units_in_memory) {
        remembered.erase(std::ranges::min_element(remembered, {}, last_used));
    }
}

Jit::Jit(ObjectStore* store) : state_(std::make_unique<State>()) {
    state_->store = store;
    // Few programs have more different units than this, and more generators can be made later.
    state_->idle_generators.resize(std::min(core_count(), 8));
    for_each_on_all_cores(static_cast<int>(state_->idle_generators.size()), [&](int i) {
        state_->idle_generators[i] = std::make_unique<CodeGenerator>(host_target());
        state_->linker.link(state_->idle_generators[i]->object(warm_up_unit()));
    });
}

Jit::~Jit() = default;

Compiled Jit::compile(const Pipeline& pipeline, const Lowered& lowered, const Target& target,
                      const std::stop_token& stop, GuardPage guard) {
    const machine::Options options{pipeline.strict_float || target.has("strict_float"), guard != GuardPage::None};
    machine::Program program = machine::translate(*pipeline.ir, lowered.program, options);
    const std::string target_name = to_string(target);
    const int64_t now = ++state_->compiles;
    std::vector<NotedUnit> linked(program.units.size());
    std::vector<std::string> keys;
    std::vector<size_t> missing;
    for (size_t unit = 0; unit < program.units.size(); ++unit) {
        keys.push_back(key_of(program.units[unit], target_name));
        if (const auto found = state_->remembered.find(keys[unit]); found != state_->remembered.end()) {
            found->second.last_used = now;
            linked[unit] = found->second.unit;
        } else {
            missing.push_back(unit);
        }
    }

    // The largest first, so that the cores finish together.
    std::ranges::stable_sort(missing, std::greater(),
                             [&](size_t unit) { return program.units[unit].structure.size(); });
    std::atomic<int> generated = 0;
    for_each_on_all_cores(static_cast<int>(missing.size()), [&](int i) {
        throw_if_stopped(stop);
        const size_t unit = missing[i];
        linked[unit] = state_->from_store(keys[unit]);
        if (!linked[unit].code) {
            const std::string object = state_->generate(program.units[unit], target);
            linked[unit] = state_->link(object);
            ++generated;
            if (state_->store) {
                state_->store->keep(keys[unit], object);
            }
        }
        const std::scoped_lock lock(state_->mutex);
        state_->remembered[keys[unit]] = {linked[unit], now};
    });
    state_->forget_oldest();
    std::vector<std::shared_ptr<const UnitCode>> code(linked.size());
    std::ranges::transform(linked, code.begin(), &NotedUnit::code);
    auto facts = [&ir = *pipeline.ir, instances = program.instances, linked] {
        return facts_of_units(ir, instances, linked);
    };
    const int units = static_cast<int>(code.size());
    const Placement placement{guard, target.number("workspace-byte-alignment"),
                              target.number("constants-byte-alignment")};
    const auto threads = static_cast<int>(target.number("num-cores"));
    return {.executable =
                std::make_unique<Executable>(*pipeline.ir, std::move(program), std::move(code), placement, threads),
            .units = units,
            .units_compiled = generated,
            .facts = std::move(facts)};
}

} // namespace lw
