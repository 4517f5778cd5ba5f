#include "engine/live/worker/protocol.h"

// cereal keeps the adapter that gives an archive a context behind this switch.
#define CEREAL_FUTURE_EXPERIMENTAL
#include <cereal/archives/adapters.hpp>
#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>

#include <sstream>

namespace lw {

// cereal finds these by argument-dependent lookup, so they stand in the namespace of their types.

template <typename Archive, typename Tag>
void serialize(Archive& archive, Id<Tag>& id) {
    archive(id.index);
}

template <typename Archive, typename Empty>
    requires std::is_empty_v<Empty>
void serialize(Archive&, Empty&) {}

#define LW_FIELDS(Struct, ...)                                                                                         \
    template <typename Archive>                                                                                        \
    void serialize(Archive& archive, std::type_identity_t<Struct>& value) {                                            \
        /* A field that is missing from the list does not compile. */                                                  \
        auto& [__VA_ARGS__] = value;                                                                                   \
        archive(__VA_ARGS__);                                                                                          \
    }

LW_FIELDS(Span, file, begin, end)
LW_FIELDS(Type, code, bits, lanes)
LW_FIELDS(Scalar, type, payload)
LW_FIELDS(Axis, min, extent)
LW_FIELDS(Project, sources, include_folders, defines)
LW_FIELDS(Recipe, path, text, files, bindings, target, generator, pipeline, project, data, kernels)
LW_FIELDS(CompileTask, recipe, makes_code)
LW_FIELDS(RunTask, scalars, inputs, outputs, measure, runs, keeps_printed)
LW_FIELDS(PrintedReply, text)
LW_FIELDS(Sizes, inputs, outputs)
LW_FIELDS(VerifyTask, scalars, usual, bound_inputs, thorough, usual_size_too, time_limit_ms)
LW_FIELDS(ListTask, kind)
LW_FIELDS(Probe, kind, func)
LW_FIELDS(ProbeTask, probe, scalars, inputs, outputs, sizes)
LW_FIELDS(TurnLength, timed_ms, sampled_ms)
LW_FIELDS(TurnTask, recipe, fingerprint, scalars, inputs, outputs, length)
LW_FIELDS(Task, revision, work)
LW_FIELDS(CompiledReply, fingerprint, units, units_compiled, compile_ms, kernels, kernels_compiled)
LW_FIELDS(Timing, median_ms, best_ms, spread, runs)
LW_FIELDS(Samples::Count, stmt, expr, count)
LW_FIELDS(DeviceTimes::Entry, stmt, count, ms, bytes, outside_total)
LW_FIELDS(DeviceTimes, device, is_software, runs, entries)
LW_FIELDS(Samples::Spot, instance, instruction, position, count)
LW_FIELDS(Samples, counts, idle, unattributed, total, threads, on_device, spots, heap_bytes, live_bytes, stack_bytes)
LW_FIELDS(MeasuredReply, timing, samples, settled, disturbance)
LW_FIELDS(SizeCheck, size, purpose, was_permitted, finding, detail, compared, differing, on_edge, output)
LW_FIELDS(VerifiedReply, checks)
LW_FIELDS(Listing::Token, begin, end, style, var)
LW_FIELDS(Listing::Anchor, stmt, part)
LW_FIELDS(Listing::Address, instance, instruction, position)
LW_FIELDS(Listing::Line, depth, text, tokens, label, remark, starts_folded, stmt, place, stage, span, kind, change,
          anchor, address, jump)
LW_FIELDS(Listing, lines)
LW_FIELDS(ListedReply, kind, listing)
LW_FIELDS(Recording::Stretch, activity, stmt, begin_ns, end_ns, first_turn, turns, is_resumed)
LW_FIELDS(Recording, threads, device, run_ns, recorded_ns, pool_threads)
LW_FIELDS(ProbedReply, probe, recording, values, needed, problem)
LW_FIELDS(DeviceInfo::Limits, threads_per_block, block_size, block_count, shared_bytes, buffer_bytes,
          buffers_per_kernel, push_constant_bytes, subgroup_size)
LW_FIELDS(DeviceInfo, number, name, type, driver, api_version, limits, features, unusable, is_default)
LW_FIELDS(DeviceList, devices, problem)
LW_FIELDS(CodeFacts::Stage, stage, bytes, spirv_bytes, compile_ms)
LW_FIELDS(CodeFacts::Spill, loop, stores, loads, instructions)
LW_FIELDS(CodeFacts, stages, spills)
LW_FIELDS(FailedReply, span, message, internal)
LW_FIELDS(TurnReply, ms, samples, failure, disturbance)
LW_FIELDS(Reply, revision, news)

#undef LW_FIELDS

/// An array's elements stay where they are: its memory goes with the message as an attachment.
void save(cereal::BinaryOutputArchive& archive, const SharedArray& array) {
    auto& attachments = cereal::get_user_data<std::vector<int>>(archive);
    archive(array->type(), array->shape(), attachments.size());
    attachments.push_back(array->descriptor());
}

void load(cereal::BinaryInputArchive& archive, SharedArray& array) {
    Type type;
    Shape shape;
    size_t attachment = 0;
    archive(type, shape, attachment);
    Descriptor& memory = cereal::get_user_data<std::vector<Descriptor>>(archive).at(attachment);
    array = std::make_shared<Array>(type, std::move(shape), std::move(memory));
}

namespace {

template <typename Message>
bool send_message(Channel& channel, const Message& message) {
    std::ostringstream stream;
    std::vector<int> attachments;
    cereal::UserDataAdapter<std::vector<int>, cereal::BinaryOutputArchive> archive(attachments, stream);
    archive(message);
    return channel.send(stream.view(), attachments);
}

template <typename Message>
std::optional<Message> receive_message(Channel& channel) {
    std::optional<Channel::Frame> frame = channel.receive();
    if (!frame) {
        return std::nullopt;
    }
    std::istringstream stream(std::move(frame->bytes));
    cereal::UserDataAdapter<std::vector<Descriptor>, cereal::BinaryInputArchive> archive(frame->attachments, stream);
    Message message;
    archive(message);
    return message;
}

} // namespace

bool send(Channel& channel, const Task& task) {
    return send_message(channel, task);
}

bool send(Channel& channel, const Reply& reply) {
    return send_message(channel, reply);
}

std::optional<Task> receive_task(Channel& channel) {
    return receive_message<Task>(channel);
}

std::optional<Reply> receive_reply(Channel& channel) {
    return receive_message<Reply>(channel);
}

} // namespace lw
