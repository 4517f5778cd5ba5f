// args: input.type=uint8 recipe=median:1,close:disk:2,tophat:box:6,gradient:cross:1 --extents 80,50
// Grey-scale morphology for document clean-up. The build passes a recipe such as
// "open:box:3,gradient:disk:2", which is turned into a chain of operators.
#include "Halide.h"

#include <list>
#include <memory>
#include <set>
#include <sstream>

namespace morph
{
using Halide::Expr;
using Halide::Func;
using Halide::Var;

struct Context
{
    Var x{"x"};
    Var y{"y"};
    std::list<Func> rowStages;
    int counter = 0;

    Func NewFunc(const std::string& stem) { return Func(stem + "_" + std::to_string(counter++)); }
};

using Combine = Expr (*)(const Expr&, const Expr&);
static Expr Lower(const Expr& a, const Expr& b) { return Halide::min(a, b); }
static Expr Higher(const Expr& a, const Expr& b) { return Halide::max(a, b); }

class IElement
{
public:
    virtual ~IElement() = default;
    virtual Func Sweep(Context& ctx, Func in, Combine op) const = 0;
};

// Any shape, as a set of offsets.
class OffsetElement : public IElement
{
public:
    template <class Predicate>
    OffsetElement(int radius, Predicate inside)
    {
        for (int dy = -radius; dy <= radius; ++dy)
            for (int dx = -radius; dx <= radius; ++dx)
                if (inside(dx, dy))
                    m_offsets.emplace(dx, dy);
    }

    Func Sweep(Context& ctx, Func in, Combine op) const override
    {
        Expr acc;
        for (const auto& o : m_offsets)
        {
            Expr v = in(ctx.x + o.first, ctx.y + o.second);
            acc = acc.defined() ? op(acc, v) : v;
        }
        Func out = ctx.NewFunc("sweep");
        out(ctx.x, ctx.y) = acc;
        ctx.rowStages.push_back(out);
        return out;
    }

private:
    std::set<std::pair<int, int>> m_offsets;
};

// A square is separable, and each line takes a logarithmic number of steps.
class BoxElement final : public IElement
{
public:
    explicit BoxElement(int radius) : m_radius(radius) {}

    Func Sweep(Context& ctx, Func in, Combine op) const override
    {
        const int length = 2 * m_radius + 1;
        for (const bool vertical : {true, false})
        {
            for (int covered = 1; covered < length;)
            {
                const int step = std::min(covered, length - covered);
                Func wider = ctx.NewFunc(vertical ? "box_v" : "box_h");
                wider(ctx.x, ctx.y) = op(in(ctx.x, ctx.y), in(ctx.x + step * !vertical, ctx.y + step * vertical));
                ctx.rowStages.push_back(in = wider);
                covered += step;
            }
        }
        Func centred = ctx.NewFunc("box");
        centred(ctx.x, ctx.y) = in(ctx.x - m_radius, ctx.y - m_radius);
        return centred;
    }

private:
    const int m_radius;
};

class Operator
{
public:
    Operator() = default;
    Operator(const Operator&) = delete;
    Operator& operator=(const Operator&) = delete;
    virtual ~Operator() {}
    virtual Func Apply(Context& ctx, Func in) const = 0;
};
using OperatorPtr = std::unique_ptr<Operator>;

class Identity : public Operator
{
    Func Apply(Context&, Func in) const override { return in; }
};

class Sweeps : public Operator
{
public:
    Sweeps(std::shared_ptr<const IElement> element, std::initializer_list<Combine> ops)
        : m_element(std::move(element)), m_ops(ops)
    {
    }

    Func Apply(Context& ctx, Func in) const override
    {
        for (Combine op : m_ops)
            in = m_element->Sweep(ctx, in, op);
        return in;
    }

private:
    std::shared_ptr<const IElement> m_element;
    std::vector<Combine> m_ops;
};

class Difference : public Operator
{
public:
    Difference(OperatorPtr a, OperatorPtr b) : m_a(std::move(a)), m_b(std::move(b)) {}

    Func Apply(Context& ctx, Func in) const override
    {
        Func a = m_a->Apply(ctx, in);
        Func b = m_b->Apply(ctx, in);
        Func out = ctx.NewFunc("difference");
        out(ctx.x, ctx.y) = a(ctx.x, ctx.y) - b(ctx.x, ctx.y);
        ctx.rowStages.push_back(out);
        return out;
    }

private:
    OperatorPtr m_a, m_b;
};

// The median of the column medians: cheap, and good enough for speckle.
class Despeckle : public Operator
{
public:
    explicit Despeckle(int passes) : m_passes(passes) {}

    Func Apply(Context& ctx, Func in) const override
    {
        auto mid = [](Expr a, Expr b, Expr c) { return Higher(Lower(a, b), Lower(Higher(a, b), c)); };
        const Var &x = ctx.x, &y = ctx.y;
        for (int i = 0; i < m_passes; ++i)
        {
            Func columns = ctx.NewFunc("columns"), out = ctx.NewFunc("despeckled");
            columns(x, y) = mid(in(x, y - 1), in(x, y), in(x, y + 1));
            out(x, y) = mid(columns(x - 1, y), columns(x, y), columns(x + 1, y));
            ctx.rowStages.push_back(in = out);
        }
        return in;
    }

private:
    int m_passes;
};

static std::vector<std::string> Split(const std::string& text, char separator)
{
    std::vector<std::string> parts;
    std::istringstream stream(text);
    for (std::string part; std::getline(stream, part, separator);)
        parts.push_back(part);
    return parts;
}

static std::shared_ptr<IElement> MakeElement(const std::string& shape, int r)
{
    if (shape == "box")
        return std::make_shared<BoxElement>(r);
    if (shape == "disk")
        return std::make_shared<OffsetElement>(r, [r](int dx, int dy) { return std::hypot(dx, dy) <= r + 0.25; });
    if (shape == "cross")
        return std::make_shared<OffsetElement>(r, [](int dx, int dy) { return dx * dy == 0; });
    throw std::runtime_error("Unknown shape '" + shape + "'");
}

static OperatorPtr MakeOperator(const std::string& spec)
{
    const auto words = Split(spec, ':');
    const std::string& verb = words.at(0);
    const int size = std::stoi(words.back());
    if (verb == "median")
        return OperatorPtr(new Despeckle(size));

    const auto element = MakeElement(words.at(1), size);
    const auto sweeps = [&](std::initializer_list<Combine> ops) { return std::make_unique<Sweeps>(element, ops); };
    const std::map<std::string, std::function<OperatorPtr()>> factories = {
        {"erode", [&] { return sweeps({Lower}); }},
        {"dilate", [&] { return sweeps({Higher}); }},
        {"open", [&] { return sweeps({Lower, Higher}); }},
        {"close", [&] { return sweeps({Higher, Lower}); }},
        {"gradient", [&] { return std::make_unique<Difference>(sweeps({Higher}), sweeps({Lower})); }},
        {"tophat", [&] { return std::make_unique<Difference>(std::make_unique<Identity>(), sweeps({Lower, Higher})); }},
    };
    if (auto it = factories.find(verb); it != factories.end())
        return it->second();
    throw std::runtime_error("Unknown operator '" + verb + "'");
}

class MorphologyGenerator : public Halide::Generator<MorphologyGenerator>
{
public:
    GeneratorParam<std::string> recipe{"recipe", "open:box:1"};
    GeneratorParam<int> stripHeight{"strip_height", 32};

    Input<Buffer<>> input{"input", 2};
    Output<Buffer<>> output{"output", 2};

    void generate()
    {
        Func current = Halide::BoundaryConditions::repeat_edge(input);
        m_ctx.rowStages.push_back(current);
        for (const std::string& spec : Split(recipe, ','))
            current = MakeOperator(spec)->Apply(m_ctx, current);
        output(m_ctx.x, m_ctx.y) = current(m_ctx.x, m_ctx.y);
    }

    void schedule()
    {
        const int lanes = natural_vector_size(input.type());
        Var strip("strip");
        output.split(m_ctx.y, strip, m_ctx.y, stripHeight, Halide::TailStrategy::GuardWithIf)
            .parallel(strip)
            .vectorize(m_ctx.x, lanes);

        m_ctx.rowStages.pop_back();  // The last is inlined into the output.
        for (Func& f : m_ctx.rowStages)
            f.compute_at(output, strip).vectorize(f.args().front(), lanes);
    }

private:
    Context m_ctx;
};

}  // namespace morph

HALIDE_REGISTER_GENERATOR(morph::MorphologyGenerator, morphology)
