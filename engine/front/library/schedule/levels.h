#pragma once

#include "engine/front/host/value.h"
#include "engine/pipeline/pipeline.h"

#include <unordered_map>

namespace lw::front {

class Builder;
class Interpreter;

/// The extra of a LoopLevel. All copies share it, so that `set` on one reaches the directives that were given another.
/// It is empty while the level is undefined.
using SharedLevel = std::shared_ptr<std::optional<LoopLevel>>;

/// A LoopLevel that shares nothing with another.
Value level_value(Interpreter& interpreter, std::optional<LoopLevel> level, Span span);

/// The directives that were given a LoopLevel object, whose value counts only when the pipeline is finished.
class LateLevels {
public:
    void add(OriginId directive, SharedLevel level) { levels_[directive] = std::move(level); }
    /// Gives each directive, and each Func that it placed, the level's last value. Throws if that is undefined.
    void settle(Pipeline& pipeline) const;

private:
    std::unordered_map<OriginId, SharedLevel> levels_;
};

/// Settles the levels and calls `finish_schedule`, once the outputs are known. Throws if the schedule is illegal.
void close_schedule(Builder& builder);

} // namespace lw::front
