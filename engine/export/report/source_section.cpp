#include "engine/analysis/advice/advice.h"
#include "engine/export/report/sections.h"
#include "engine/front/assist/tokens.h"
#include "engine/pipeline/pipeline.h"

#include <algorithm>
#include <filesystem>

namespace lw::report {
namespace {

constexpr std::string_view cpp_keywords =
    "auto bool break case char class const constexpr continue default define do double else endif enum false float for "
    "if "
    "ifdef ifndef include inline int long namespace nullptr operator override private protected public return short "
    "signed "
    "sizeof static struct switch template this true typedef typename unsigned using virtual void while";

/// A class of one letter for each byte of a file, or a space for none.
std::string classes_of_bytes(const Page& page, FileId file) {
    using Kind = front::Token::Kind;
    const std::string& text = (*page.result().sources)[file].text();
    // What no token covers is a comment, or blank.
    std::string classes(text.size(), 'r');
    const auto paint = [&](size_t begin, size_t end, char letter) {
        std::fill(&classes[begin], &classes[end], letter);
    };
    const std::vector<front::Token> tokens = front::lex(text, file);
    size_t done = 0;
    for (const front::Token& token : tokens) {
        const bool is_word = token.kind == Kind::Word;
        const bool is_literal =
            token.kind == Kind::Number || token.kind == Kind::String || token.kind == Kind::Character;
        const bool is_called = is_word && &token != &tokens.back() && (&token + 1)->is("(");
        const bool follows_blank = text.find_first_not_of(" \t\r\n", done) >= token.span.begin;
        paint(follows_blank ? done : token.span.begin, token.span.begin, ' ');
        paint(token.span.begin, token.span.end,
              is_word && assist::is_listed(token.text, cpp_keywords) ? 'k'
              : is_called                                            ? 'c'
              : is_literal                                           ? 'n'
                                                                     : ' ');
        done = token.span.end;
    }
    for (const Func& func : page.result().pipeline->funcs) {
        for (const Span mention : func.mentions) {
            const std::string_view words =
                mention.file == file ? std::string_view(text).substr(mention.begin, mention.end - mention.begin) : "";
            if (!words.empty() && words.find_first_of(" (") == std::string_view::npos) {
                paint(mention.begin, mention.end, 's');
            }
        }
    }
    return classes;
}

std::string coloured(std::string_view text, std::string_view classes) {
    std::string html;
    for (size_t begin = 0; begin < text.size();) {
        const size_t end = std::min(classes.find_first_not_of(classes[begin], begin), text.size());
        const std::string_view run = text.substr(begin, end - begin);
        html += classes[begin] == ' ' ? escaped(run) : in_span(classes.substr(begin, 1), run);
        begin = end;
    }
    return html;
}

/// What stands in the gutter of a line.
struct LineFacts {
    FuncId func;
    double share = 0;
    std::string advice;
};

std::map<std::string, LineFacts> facts_by_line(const Page& page, const Profile* profile,
                                               std::span<const Advice> advice) {
    const Pipeline& pipeline = *page.result().pipeline;
    std::map<std::string, LineFacts> facts;
    const auto note_func = [&](OriginId origin, FuncId func) {
        if (const Span span = pipeline.ir->span(origin); span && !facts[page.line_id(span)].func) {
            facts[page.line_id(span)].func = func;
        }
    };
    for (const Stage& stage : pipeline.stages) {
        note_func(stage.origin, stage.func);
    }
    for (const Directive& directive : pipeline.directives) {
        note_func(directive.origin, page.func_of(directive.stage));
    }
    for (const Profile::SourceLine& line :
         profile ? std::span(profile->lines) : std::span<const Profile::SourceLine>()) {
        facts[line_id(line.file, line.line)].share = profile->share(line.time.ms);
    }
    for (const Advice& one : advice) {
        if (one.span) {
            facts[page.line_id(one.span)].advice += fmt::format("{}: {}\n", title_of(one.kind), one.message);
        }
    }
    return facts;
}

std::string file_html(const Page& page, FileId id, std::map<std::string, LineFacts>& facts) {
    const SourceFile& file = (*page.result().sources)[id];
    const std::string classes = classes_of_bytes(page, id);
    const int lines = file.position(file.text().size()).line - (file.text().ends_with('\n') ? 1 : 0);
    std::string html;
    for (int number = 1; number <= lines; number++) {
        const std::string_view text = file.line(number);
        const std::string name = line_id(id, number);
        const LineFacts& line = facts[name];
        html += fmt::format(R"(<div class="row" id="{0}" data-l="{0}"{1}><span class="number">{2}</span>{3})", name,
                            page.links({line.func}), number, heat_cell(line.share));
        html += fmt::format(
            R"(<i class="stripe {}"></i><code style="--indent:{}">{}</code>)",
            line.func ? page.colour_class(line.func) : "none", std::min(text.find_first_not_of(' '), text.size()),
            coloured(text, std::string_view(classes).substr(text.data() - file.text().data(), text.size())));
        html += line.advice.empty()
                    ? ""
                    : fmt::format(R"(<span class="chip advised" title="{}">advice</span>)", escaped(line.advice));
        html += "</div>\n";
    }
    return html;
}

} // namespace

std::string source_html(const Page& page, const Profile* profile, std::span<const Advice> advice) {
    const Sources& sources = *page.result().sources;
    std::map<std::string, LineFacts> facts = facts_by_line(page, profile, advice);
    std::string html;
    for (FileId file{0}; file.index < sources.size(); file.index++) {
        html +=
            sources.size() > 1
                ? fmt::format("<h2>{}</h2>\n", escaped(std::filesystem::path(sources[file].path()).filename().string()))
                : "";
        html += fmt::format("<div class=\"code source\">\n{}</div>\n", file_html(page, file, facts));
    }
    return html;
}

} // namespace lw::report
