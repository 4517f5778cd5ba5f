#include "engine/backend/llvm/listings.h"

#include "engine/backend/llvm/code_generator.h"
#include "engine/backend/llvm/instance_titles.h"
#include "engine/backend/llvm/listing_loops.h"
#include "engine/base/cancel.h"
#include "engine/ir/rewrite.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>
#include <utility>

namespace lw {

namespace {

using TextLines = std::vector<CodeGenerator::TextLine>;

bool is_word_character(char c) {
    const auto byte = static_cast<unsigned char>(c);
    return std::isalnum(byte) != 0 || std::string_view("_.%@-").find(c) != std::string_view::npos;
}

bool is_type_word(std::string_view word) {
    static const std::set<std::string_view> types{"float", "double", "ptr",   "void",    "label",   "byte",
                                                  "word",  "dword",  "qword", "xmmword", "ymmword", "zmmword"};
    return types.contains(word) || (word.size() > 1 && word[0] == 'i' && std::isdigit(word[1]) != 0);
}

bool is_call(std::string_view code) {
    static const std::set<std::string_view> calls{"call", "call_indirect", "bl", "blr", "blx", "jalr", "bctrl"};
    return calls.contains(code.substr(0, code.find(' ')));
}

/// Serves both languages: the first word that is not a value is the operation.
std::vector<Listing::Token> tokens_of(std::string_view text) {
    std::vector<Listing::Token> tokens;
    bool has_operation = false;
    for (size_t begin = 0, end = 0; begin < text.size(); begin = std::max(end, begin + 1)) {
        end = std::find_if_not(text.begin() + begin, text.end(), is_word_character) - text.begin();
        const std::string_view word = text.substr(begin, end - begin);
        const auto mark = [&](Listing::Style style) {
            tokens.push_back({static_cast<uint32_t>(begin), static_cast<uint32_t>(end), style});
        };
        if (word.empty() || word[0] == '%' || word == "-") {
            continue;
        }
        if (!std::exchange(has_operation, true)) {
            mark(Listing::Style::Keyword);
        } else if (word[0] == '@' || word[0] == '.') {
            mark(Listing::Style::Call);
        } else if (std::isdigit(word[word[0] == '-' ? 1 : 0]) != 0) {
            mark(Listing::Style::Number);
        } else if (is_type_word(word)) {
            mark(Listing::Style::Type);
        }
    }
    return tokens;
}

/// Lists the instances of a program, callers first.
class InstanceLister {
public:
    InstanceLister(const Pipeline& pipeline, const Lowered& lowered, const Sources& sources, const Target& target,
                   std::stop_token stop)
        : pipeline_(pipeline), ir_(*pipeline.ir), tree_(lowered.tree), sources_(sources), stop_(std::move(stop)),
          program_(machine::translate(ir_, lowered.program, {pipeline.strict_float || target.has("strict_float")})),
          generator_(target) {
        for_each_stmt(ir_, program_.root, [&](StmtId stmt) {
            if (const auto launch = program_.launches.find(stmt); launch != program_.launches.end()) {
                add_in_order(static_cast<int>(launch->second.back().payload));
            }
        });
    }

    Listing llvm() {
        for (const int index : order_) {
            const machine::Instance& instance = program_.instances[index];
            const std::string head = "define i32 @";
            add_heading(index, head, "(ptr %frame, ptr %thread, ptr %self, i64 %task) {");
            const size_t begin = listing_.lines.size();
            add_body(index, generator_.llvm_text(program_.units[instance.unit], value_names(instance)));
            link_jumps(listing_, begin);
            add({.text = "}"}, {instance.stmt});
        }
        return std::move(listing_);
    }

    Listing assembly() {
        std::unordered_map<int, TextLines> by_unit;
        for (const int index : order_) {
            const machine::Instance& instance = program_.instances[index];
            add_heading(index, "", ":");
            if (!by_unit.contains(instance.unit)) {
                by_unit[instance.unit] = generator_.assembly(program_.units[instance.unit]);
            }
            const size_t begin = listing_.lines.size();
            add_body(index, in_users_names(index, by_unit[instance.unit]));
            number_instructions(begin);
            link_jumps(listing_, begin);
            describe_inner_loops(listing_, begin);
        }
        return std::move(listing_);
    }

private:
    void add_in_order(int index) {
        const machine::Instance& instance = program_.instances[index];
        const std::string name = title_of(pipeline_, instance);
        const int copy = ++copies_[name];
        titles_[index] = copy == 1 ? name : name + "." + std::to_string(copy);
        order_.push_back(index);
        // A Fork's first operand is its producer.
        const std::vector<machine::Instruction>& instructions = program_.units[instance.unit].instructions;
        for (const machine::Instruction& instruction : instructions) {
            if (instruction.code == machine::Code::Fork) {
                producers_.insert(instance.callees[instructions[instruction.operands[0]].payload]);
            }
        }
        for (const int callee : instance.callees) {
            add_in_order(callee);
        }
    }

    /// What the user calls the result of an instruction, or what it touches or calls.
    std::string name_of(const machine::Instance& instance, size_t position) const {
        const machine::Instruction& instruction = program_.units[instance.unit].instructions[position];
        const machine::Source& source = instance.sources[position];
        if (instruction.names_callee()) {
            return titles_.at(instance.callees[instruction.payload]);
        }
        if (source.var) {
            return ir_[source.var].name;
        }
        if (source.buffer && (instruction.is_pointer || instruction.memory >= 0)) {
            return ir_.buffers[source.buffer].name;
        }
        const OriginId origin = source.expr ? ir_[source.expr]->origin : OriginId{};
        return origin ? ir_.origins[origin].name : "";
    }

    std::vector<std::string> value_names(const machine::Instance& instance) const {
        std::vector<std::string> names;
        for (size_t i = 0; i < instance.sources.size(); ++i) {
            names.push_back(name_of(instance, i));
            if (program_.units[instance.unit].instructions[i].is_pointer) {
                names.back() = names.back().empty() ? "arguments" : names.back() + ".at";
            }
        }
        return names;
    }

    void add_heading(int index, const std::string& before, const std::string& after) {
        throw_if_stopped(stop_);
        const machine::Instance& instance = program_.instances[index];
        const std::string& title = titles_.at(index);
        Listing::Line line{.text = before + title + after, .tokens = tokens_of(before)};
        std::erase_if(line.tokens, [](const Listing::Token& token) { return token.style == Listing::Style::Call; });
        line.tokens.push_back({static_cast<uint32_t>(before.size()),
                               static_cast<uint32_t>(before.size() + title.size()), Listing::Style::Stage});
        if (const auto* loop = ir_[instance.stmt].as<For>(); loop && loop->kind == LoopKind::Parallel) {
            line.label = "parallel task";
        }
        if (producers_.contains(index)) {
            line.label = "on a thread of its own";
        }
        // What only works out addresses for its callees would push the loops that matter out of sight.
        line.starts_folded =
            std::ranges::none_of(program_.units[instance.unit].instructions, &machine::Instruction::writes);
        if (const auto [first, is_new] = first_use_.try_emplace(instance.unit, index); !is_new) {
            line.remark = "same code as " + titles_.at(first->second);
        }
        line.address.instance = index;
        add(std::move(line), {instance.stmt});
    }

    /// `.blur.x`. Many stages may have their loops in one unit.
    std::string loop_label(const machine::Instance& instance, size_t position) const {
        const Stmt& stmt = ir_[instance.sources[position].stmt];
        const Place& place = tree_[stmt.site.place ? stmt.site.place : root_place];
        const auto* loop = stmt.as<For>();
        if (!loop || loop->part == LoopPart::WarmUp || place.kind != PlaceKind::Loop) {
            return fmt::format(".{}", name_of(instance, position));
        }
        return fmt::format(".{}.{}", pipeline_.funcs[place.func].name, ir_[place.name].name);
    }

    /// Names the labels after their loops, and notes what is read, written and called.
    TextLines in_users_names(int index, TextLines lines) const {
        const machine::Instance& instance = program_.instances[index];
        std::map<std::string, std::string> labels{{unit_symbol, ".entry"}};
        std::map<std::string, int> copies;
        for (const CodeGenerator::TextLine& line : lines) {
            if (line.is_label && line.instruction >= 0) {
                const std::string name = loop_label(instance, line.instruction);
                const int copy = ++copies[name];
                labels[line.text.substr(0, line.text.size() - 1)] =
                    copy == 1 ? name : name + "." + std::to_string(copy);
            }
        }
        for (CodeGenerator::TextLine& line : lines) {
            const size_t begin = line.is_label ? 0 : line.text.rfind(' ') + 1;
            const size_t length = line.text.size() - begin - (line.is_label ? 1 : 0);
            if (const auto label = labels.find(line.text.substr(begin, length)); label != labels.end()) {
                line.text.replace(begin, length, label->second);
            }
            if (line.instruction >= 0 && !line.is_label && !line.is_inherited && line.note.empty()) {
                const machine::Instruction& made_for = program_.units[instance.unit].instructions[line.instruction];
                const bool is_named = made_for.memory >= 0 ? touches_memory(line.text) : is_call(line.text);
                line.note = is_named ? name_of(instance, line.instruction) : "";
            }
        }
        return lines;
    }

    /// Those from `begin` on, as a StepTable counts them.
    void number_instructions(size_t begin) {
        int position = 0;
        for (Listing::Line& line : std::span(listing_.lines).subspan(begin)) {
            if (line.depth == 2 && !line.text.starts_with('.') && !line.text.starts_with("nop")) {
                line.address.position = position++;
            }
        }
    }

    void add_body(int index, const TextLines& lines) {
        const machine::Instance& instance = program_.instances[index];
        const auto source_at = [&](int position) {
            return position >= 0 ? instance.sources[position] : machine::Source{instance.stmt};
        };
        for (auto at = lines.begin(); at != lines.end(); ++at) {
            if (at->is_label) {
                // A label that is no loop's goes with what follows it.
                const bool borrows = at->instruction < 0 && at + 1 != lines.end();
                add_label(*at, source_at(borrows ? at[1].instruction : at->instruction));
                continue;
            }
            Listing::Line& line = add({.depth = 2, .text = at->text, .tokens = tokens_of(at->text), .remark = at->note},
                                      source_at(at->instruction));
            line.address = {index, at->instruction};
            if (line.span && at->instruction >= 0) {
                line.remark += line.remark.empty() ? "line " : ", line ";
                line.remark += std::to_string(sources_[line.span.file].position(line.span.begin).line);
            }
        }
    }

    void add_label(const CodeGenerator::TextLine& label, const machine::Source& source) {
        Listing::Line& line = add({.depth = 1, .text = label.text}, source);
        line.tokens = {{0, static_cast<uint32_t>(line.text.size() - 1), Listing::Style::Call}};
        line.starts_folded = line.text.find("CPI") != std::string::npos || line.text.starts_with("__");
        const auto* loop = label.instruction >= 0 ? ir_[source.stmt].as<For>() : nullptr;
        constexpr std::string_view parts[] = {"", "leading edge", "steady state", "tail", "fills the windows"};
        line.label = loop ? parts[static_cast<int>(loop->part)] : "";
    }

    Listing::Line& add(Listing::Line line, const machine::Source& source) {
        const Site& site = ir_[source.stmt].site;
        line.stmt = source.stmt;
        line.anchor = {source.stmt, source.expr};
        line.place = site.place;
        line.stage = site.stage;
        const Span span = source.expr ? ir_.span(ir_[source.expr]->origin) : Span{};
        line.span = span ? span : ir_.span(site.origin);
        return listing_.lines.emplace_back(std::move(line));
    }

    const Pipeline& pipeline_;
    const Ir& ir_;
    const LoopTree& tree_;
    const Sources& sources_;
    std::stop_token stop_;
    machine::Program program_;
    CodeGenerator generator_;
    std::vector<int> order_;
    std::set<int> producers_;
    std::unordered_map<int, std::string> titles_;
    std::unordered_map<std::string, int> copies_;
    /// By unit, the instance that is listed first.
    std::unordered_map<int, int> first_use_;
    Listing listing_;
};

} // namespace

Listing list_llvm(const Pipeline& pipeline, const Lowered& lowered, const Sources& sources, const Target& target,
                  const std::stop_token& stop) {
    return InstanceLister(pipeline, lowered, sources, target, stop).llvm();
}

Listing list_assembly(const Pipeline& pipeline, const Lowered& lowered, const Sources& sources, const Target& target,
                      const std::stop_token& stop) {
    return InstanceLister(pipeline, lowered, sources, target, stop).assembly();
}

} // namespace lw
