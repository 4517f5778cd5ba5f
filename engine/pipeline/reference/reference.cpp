#include "engine/pipeline/reference/reference.h"

#include "engine/pipeline/reference/operations.h"
#include "engine/pipeline/reference/point_table.h"
#include "engine/pipeline/reference/tape.h"

#include <algorithm>
#include <cstring>
#include <deque>

namespace lw {
namespace {

using Coordinates = std::vector<int64_t>;

/// What one definition has stored so far.
struct StageRecord {
    Tape tape;
    PointTable points;
    /// Those of each point in turn. One that was not stored is Undef.
    std::deque<Meaning> elements;
    /// The slices of an update that are done, with zero where no Var stands.
    PointTable slices;
    /// For each slice, those of its conditions and coordinates, which concern all its points.
    std::deque<Meaning> doubts;

    Meaning& element(size_t point, size_t index) { return elements[point * tape.values.size() + index]; }
};

/// One slice of one definition, being worked out. It pauses while another works out a point that it reads.
struct Sweep {
    FuncId func;
    int number = 0;
    Coordinates slice;
    std::vector<Meaning> results;
    int next_step = 0;
    bool begun = false;
    Coordinates rvars;
    size_t next_condition = 0;
    int alternative = 0;
    /// The coordinates and values of each alternative, held back until all have been read.
    std::vector<Meaning> pending;
    Meaning doubt;
};

/// What keeping a point counts for in the budget: it takes about two bytes for each unit.
constexpr int64_t cost_of_keeping = 40;
constexpr int64_t work_between_calls = 50'000;

Meaning without_value(Type type, Meaning::State state) {
    return {{type}, state};
}

Scalar element_of_constant(const BufferInfo& buffer, int64_t offset) {
    int64_t bits = 0;
    std::memcpy(&bits, &buffer.contents.at(offset * buffer.type.bytes()), buffer.type.bytes());
    if (!buffer.type.is_float()) {
        return Scalar::from_int(buffer.type, bits);
    }
    const Scalar raw = Scalar::from_int(Type::unsigned_int(buffer.type.bits), bits);
    return compute(Op::Reinterpret, buffer.type, std::span(&raw, 1));
}

std::optional<Scalar> read_constant(const BufferInfo& buffer, const Coordinates& point) {
    int64_t offset = 0;
    for (size_t d = 0; d < point.size(); d++) {
        const BufferInfo::Dimension& dimension = buffer.dimensions[d];
        const int64_t index = point[d] - dimension.min->payload;
        if (index < 0 || index >= dimension.extent->payload) {
            return {};
        }
        offset += index * dimension.stride->payload;
    }
    return element_of_constant(buffer, offset);
}

} // namespace

class Reference::Machine {
public:
    Machine(const Pipeline& pipeline, ReferenceInputs inputs, int64_t budget, std::function<void()> now_and_then)
        : pipeline_(pipeline), inputs_(std::move(inputs)), budget_(budget), now_and_then_(std::move(now_and_then)),
          records_(pipeline.stages.size()) {}

    Meaning at(FuncId func, const Coordinates& point, int element) {
        depth_ = 0;
        while (true) {
            if (const auto found = find(func, last_stage(func), point, element, false)) {
                return *found;
            }
            while (depth_ > 0) {
                if (resume(sweeps_[depth_ - 1])) {
                    depth_--;
                }
            }
        }
    }

    bool overflowed = false;

private:
    int last_stage(FuncId func) const { return static_cast<int>(pipeline_.funcs[func].stages.size()) - 1; }

    StageRecord& record_of(FuncId func, int number) {
        const StageId stage = pipeline_.funcs[func].stages[number];
        std::unique_ptr<StageRecord>& record = records_[stage.index];
        if (!record) {
            record = std::make_unique<StageRecord>(
                StageRecord{Tape(pipeline_.funcs[func], pipeline_.stages[stage].written)});
        }
        return *record;
    }

    void spend(int64_t amount) {
        work_ += amount;
        if (work_ < next_look_) {
            return;
        }
        if (now_and_then_) {
            now_and_then_();
        }
        if (work_ > budget_) {
            throw OverBudget();
        }
        next_look_ = std::min(work_ + work_between_calls, budget_ + 1);
    }

    /// The element as stage `last` leaves it, or has it so far if it is `running`.
    /// Nothing if a slice has to be worked out first, and then that is the newest sweep.
    std::optional<Meaning> find(FuncId func, int last, const Coordinates& point, int element, bool running) {
        Meaning doubt;
        for (int number = last; number >= 0; number--) {
            StageRecord& record = record_of(func, number);
            const auto stored = record.points.find(point);
            if (number == 0 && !stored) {
                begin_sweep(func, 0, point);
                return {};
            }
            if (number > 0 && !(running && number == last)) {
                slice_ = point;
                for (size_t d = 0; d < point.size(); d++) {
                    slice_[d] = record.tape.pure[d] ? point[d] : 0;
                }
                const auto done = record.slices.find(slice_);
                if (!done) {
                    begin_sweep(func, number, slice_);
                    return {};
                }
                inherit_doubt(doubt, record.doubts[*done]);
            }
            if (stored) {
                if (Meaning found = record.element(*stored, element); found.state != Meaning::State::Undef) {
                    inherit_doubt(found, doubt);
                    return found;
                }
            }
        }
        Meaning found = never_stored(func, point, element);
        inherit_doubt(found, doubt);
        return found;
    }

    Meaning never_stored(FuncId func, const Coordinates& point, int element) const {
        const Output* output = pipeline_.output_of(func);
        const auto before = inputs_.read_former ? inputs_.read_former(func, point, element)
                            : output            ? inputs_.read(output->buffers[element], point)
                                                : std::nullopt;
        return before ? Meaning{*before}
                      : without_value(pipeline_.funcs[func].types[element], Meaning::State::Unspecified);
    }

    void begin_sweep(FuncId func, int number, const Coordinates& slice) {
        // Finished sweeps are reused for the sake of their memory.
        if (depth_ == sweeps_.size()) {
            sweeps_.emplace_back();
        }
        Sweep& sweep = sweeps_[depth_++];
        sweep.func = func;
        sweep.number = number;
        sweep.slice = slice;
        sweep.results.resize(record_of(func, number).tape.steps.size());
        sweep.next_step = 0;
        sweep.begun = false;
        sweep.next_condition = 0;
        sweep.alternative = 0;
        sweep.pending.clear();
        sweep.doubt = {};
    }

    /// Whether the sweep is finished. If not, it waits for a newer one.
    bool resume(Sweep& sweep) {
        StageRecord& record = record_of(sweep.func, sweep.number);
        const Tape& tape = record.tape;
        bool more = true;
        if (!sweep.begun) {
            if (!advance(sweep, tape, tape.ranges_end)) {
                return false;
            }
            more = enter_domain(sweep, tape);
        }
        for (; more; more = next_in_domain(sweep, tape)) {
            if (!visit(sweep, record)) {
                return false;
            }
        }
        if (sweep.number > 0) {
            spend(cost_of_keeping);
            record.slices.add(sweep.slice);
            record.doubts.push_back(sweep.doubt);
        }
        return true;
    }

    /// Whether the domain has any point.
    static bool enter_domain(Sweep& sweep, const Tape& tape) {
        sweep.begun = true;
        sweep.rvars.clear();
        bool any = true;
        for (size_t r = 0; r < tape.mins.size(); r++) {
            inherit_doubt(sweep.doubt, sweep.results[tape.mins[r]]);
            inherit_doubt(sweep.doubt, sweep.results[tape.extents[r]]);
            sweep.rvars.push_back(sweep.results[tape.mins[r]].value.payload);
            any &= sweep.results[tape.extents[r]].value.payload > 0;
        }
        return any;
    }

    static bool next_in_domain(Sweep& sweep, const Tape& tape) {
        sweep.next_step = tape.ranges_end;
        sweep.next_condition = 0;
        sweep.alternative = 0;
        for (size_t r = 0; r < sweep.rvars.size(); r++) {
            const int64_t first = sweep.results[tape.mins[r]].value.payload;
            if (++sweep.rvars[r] < first + sweep.results[tape.extents[r]].value.payload) {
                return true;
            }
            sweep.rvars[r] = first;
        }
        return false;
    }

    /// Does what the definition says for one point of its domain. False if it has to wait.
    bool visit(Sweep& sweep, StageRecord& record) {
        const Tape& tape = record.tape;
        spend(1);
        for (; sweep.next_condition < tape.conditions.size(); sweep.next_condition++) {
            const Tape::Condition& condition = tape.conditions[sweep.next_condition];
            if (!advance(sweep, tape, condition.end)) {
                return false;
            }
            const Meaning& holds = sweep.results[condition.step];
            if (!steers(sweep, holds) || holds.value.payload == 0) {
                return true;
            }
        }
        for (; sweep.alternative < tape.alternatives; sweep.alternative++) {
            if (!advance(sweep, tape, static_cast<int>(tape.steps.size()))) {
                return false;
            }
            for (const std::vector<int>* steps : {&tape.args, &tape.values}) {
                for (const int step : *steps) {
                    sweep.pending.push_back(sweep.results[step]);
                }
            }
            sweep.next_step = tape.conditions_end;
        }
        const size_t size = tape.args.size() + tape.values.size();
        for (size_t first = 0; first < sweep.pending.size(); first += size) {
            store(sweep, record, std::span(sweep.pending).subspan(first, size));
        }
        sweep.pending.clear();
        return true;
    }

    /// Whether a condition or coordinate is known well enough to decide a store.
    static bool steers(Sweep& sweep, const Meaning& value) {
        if (value.state != Meaning::State::Undef) {
            inherit_doubt(sweep.doubt, value);
        }
        return value.state == Meaning::State::Known;
    }

    void store(Sweep& sweep, StageRecord& record, std::span<const Meaning> args_and_values) {
        const auto values = args_and_values.subspan(record.tape.args.size());
        point_.clear();
        for (const Meaning& coordinate : args_and_values.first(record.tape.args.size())) {
            if (!steers(sweep, coordinate)) {
                return;
            }
            point_.push_back(coordinate.value.payload);
        }
        const auto stored = record.points.find(point_);
        if (!stored) {
            spend(cost_of_keeping);
            record.points.add(point_);
            record.elements.insert(record.elements.end(), values.begin(), values.end());
            return;
        }
        for (size_t i = 0; i < values.size(); i++) {
            if (values[i].state != Meaning::State::Undef) {
                record.element(*stored, i) = values[i];
            }
        }
    }

    /// Works out the steps below `end`. False if one has to wait.
    bool advance(Sweep& sweep, const Tape& tape, int end) {
        for (; sweep.next_step < end; sweep.next_step++) {
            spend(1);
            const auto result = work_out(sweep, tape.steps[sweep.next_step]);
            if (!result) {
                return false;
            }
            sweep.results[sweep.next_step] = *result;
        }
        return true;
    }

    std::optional<Meaning> work_out(const Sweep& sweep, const Tape::Step& step) {
        const Expr node = step.node;
        operands_.clear();
        for (const int operand : step.operands) {
            operands_.push_back(sweep.results[operand]);
        }
        switch (node->op) {
        case Op::Constant:
            return Meaning{node->scalar()};
        case Op::Var:
            return Meaning{variable(sweep, step)};
        case Op::Undef:
            return without_value(node->type, Meaning::State::Undef);
        case Op::Require:
            if (operands_[1].state == Meaning::State::Known && operands_[1].value.payload == 0) {
                throw RequirementFailed(failed_requirement_text(node, operands_));
            }
            return operands_.front();
        case Op::Print:
            return operands_.front();
        case Op::Several:
            return operands_.at(sweep.alternative);
        case Op::Call:
        case Op::Load:
            return access(sweep, node);
        default:
            return meaning_of_operator(node, operands_, pipeline_.strict_float, overflowed);
        }
    }

    Scalar variable(const Sweep& sweep, const Tape::Step& step) const {
        if (step.rvar >= 0) {
            return {Type::index(), sweep.rvars[step.rvar]};
        }
        if (step.dimension >= 0) {
            return {Type::index(), sweep.slice[step.dimension]};
        }
        const auto given = inputs_.scalars.find(step.node->var());
        if (given == inputs_.scalars.end()) {
            throw InternalError(fmt::format("'{}' has no value", (*pipeline_.ir)[step.node->var()].name));
        }
        return given->second;
    }

    std::optional<Meaning> access(const Sweep& sweep, Expr node) {
        Meaning doubt{{node->type}};
        point_.clear();
        for (const Meaning& coordinate : operands_) {
            inherit_doubt(doubt, coordinate);
            point_.push_back(coordinate.value.payload);
        }
        if (doubt.state != Meaning::State::Known) {
            return doubt;
        }
        std::optional<Meaning> found;
        if (node->op == Op::Load) {
            const BufferInfo& buffer = pipeline_.ir->buffers[node->buffer()];
            const auto value = buffer.kind == BufferKind::Constant && !inputs_.reads_constants
                                   ? read_constant(buffer, point_)
                                   : inputs_.read(node->buffer(), point_);
            found = value ? Meaning{*value} : without_value(node->type, Meaning::State::OutsideInput);
        } else {
            const bool own = node->func() == sweep.func;
            found = find(node->func(), own ? sweep.number : last_stage(node->func()), point_, node->element(), own);
        }
        if (found) {
            inherit_doubt(*found, doubt);
        }
        return found;
    }

    const Pipeline& pipeline_;
    ReferenceInputs inputs_;
    int64_t budget_;
    std::function<void()> now_and_then_;
    int64_t work_ = 0;
    int64_t next_look_ = 0;
    /// By StageId.
    std::vector<std::unique_ptr<StageRecord>> records_;
    /// The first `depth_` are under way, each waiting for the next. They stand in for the call stack.
    std::deque<Sweep> sweeps_;
    size_t depth_ = 0;
    /// Scratch.
    std::vector<Meaning> operands_;
    Coordinates point_;
    Coordinates slice_;
};

Reference::Reference(const Pipeline& pipeline, ReferenceInputs inputs, int64_t budget,
                     std::function<void()> now_and_then)
    : machine_(std::make_unique<Machine>(pipeline, std::move(inputs), budget, std::move(now_and_then))) {}

Reference::~Reference() = default;

Meaning Reference::at(FuncId func, std::span<const int64_t> point, int element) {
    return machine_->at(func, {point.begin(), point.end()}, element);
}

bool Reference::overflowed() const {
    return machine_->overflowed;
}

} // namespace lw
