#include "engine/backend/source/reports.h"

#include "engine/ir/rewrite.h"

#include <fmt/core.h>

#include <algorithm>

namespace lw::source {
namespace {

constexpr Type status_word = Type::unsigned_int(32);
constexpr int words_for_prints = 60'000;

} // namespace

Reports::Reports(const Ir& ir, KernelCode& code, Draft& draft, const Dialect& dialect, Operations& operations,
                 Expressions& expressions)
    : code_(code), draft_(draft), dialect_(dialect), operations_(operations), expressions_(expressions),
      status_(draft.symbol("status")), report_(draft.symbol("report")), values_(draft.symbol("report.values")) {
    for_each_stmt(ir, code.kernel, [&](StmtId id) {
        if (const auto* check = ir[id].as<Check>()) {
            has_checks_ = true;
            value_words_ = std::max(value_words_, 2 * static_cast<int>(check->values.size()));
        } else if (const auto* print = ir[id].as<Print>()) {
            code.words_per_print = std::max(code.words_per_print, 1 + 2 * static_cast<int>(print->values.size()));
        }
    });
    code.print_word = KernelCode::first_value_word + value_words_;
    code.status_words = code.print_word + (code.words_per_print > 0 ? 1 + words_for_prints : 0);
}

void Reports::begin(bool loops_may_be_cut) {
    if (has_checks_ || loops_may_be_cut) {
        draft_.line(dialect_.type(status_word) + " $0 = 0u;", {report_});
    }
    if (value_words_ > 0) {
        draft_.line(fmt::format("{} $0[{}];", dialect_.type(status_word), value_words_), {values_});
    }
}

Value Reports::add_report() {
    code_.reports.push_back(draft_.stmt);
    return operations_.literal(status_word, std::ssize(code_.reports));
}

std::vector<Value> Reports::words_of(std::span<const Expr> values) {
    std::vector<Value> words;
    for (const Expr e : values) {
        const Value bits =
            operations_.same_bits(Type::unsigned_int(std::max<int>(e->type.bits, 32)), expressions_.value(e));
        words.push_back(operations_.convert(status_word, bits));
        const Value half = operations_.literal(Type::index(), 32);
        words.push_back(e->type.bits == 64 ? operations_.convert(status_word, operations_.infix(bits, ">>", half))
                                           : Value{});
    }
    return words;
}

void Reports::check(const Check& check) {
    draft_.open("if (!@0 && $1 == 0u) {", {expressions_.value(check.condition), report_});
    const std::vector<Value> words = words_of(check.values);
    for (size_t i = 0; i < words.size(); ++i) {
        if (words[i]) {
            draft_.line(fmt::format("$0[{}] = $1;", i), {values_, words[i]});
        }
    }
    draft_.line("$0 = $1;", {report_, add_report()});
    draft_.close();
}

void Reports::print(const Print& print) {
    const Value line = draft_.symbol("printed");
    const std::vector<Value> words = words_of(print.values);
    draft_.line(fmt::format("{} $0 = {}$1[{}], 1u);", dialect_.type(status_word),
                            dialect_.atomic("atomic_add", status_word), code_.print_word),
                {line, status_});
    draft_.open(fmt::format("if ($0 < {}u) {{", words_for_prints / code_.words_per_print), {line});
    const auto put = [&](size_t word, Value value) {
        draft_.line(fmt::format("$0[{}u * $1 + {}u] = $2;", code_.words_per_print, code_.print_word + 1 + word),
                    {status_, line, value});
    };
    put(0, operations_.literal(status_word, std::ssize(code_.prints)));
    code_.prints.push_back(draft_.stmt);
    for (size_t i = 0; i < words.size(); ++i) {
        if (words[i]) {
            put(1 + i, words[i]);
        }
    }
    draft_.close();
}

void Reports::check_loop(std::string_view unfinished, std::vector<Value> operands) {
    const std::string pattern = fmt::format("if ({0} && ${1} == 0u) ${1} = ${2};  // the device cut the loop short",
                                            unfinished, operands.size(), operands.size() + 1);
    operands.insert(operands.end(), {report_, add_report()});
    draft_.line(pattern, std::move(operands));
}

void Reports::unless_failed(const std::function<void()>& write) {
    if (!has_checks_) {
        write();
        return;
    }
    draft_.open("if ($0 == 0u) {", {report_});
    write();
    draft_.close();
}

void Reports::end() {
    if (code_.reports.empty()) {
        return;
    }
    draft_.open("if ($0 != 0u) {", {report_});
    const std::string claim = dialect_.atomic("compare_and_swap", status_word) + "$0[0], 0u, $1)";
    if (value_words_ == 0) {
        draft_.line(claim + ";", {status_, report_});
    } else {
        draft_.open(fmt::format("if ({} == 0u) {{", claim), {status_, report_});
        for (int i = 0; i < value_words_; ++i) {
            draft_.line(fmt::format("$0[{}] = $1[{}];", KernelCode::first_value_word + i, i), {status_, values_});
        }
        draft_.close();
    }
    draft_.close();
}

} // namespace lw::source
