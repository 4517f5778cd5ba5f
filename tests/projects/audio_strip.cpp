// args: sample_rate=44100 oversample=2 --extents 600,4 drive_db=9 threshold_db=-18 ratio=3.5
// A mixer channel strip: equaliser, oversampled saturation, linked compressor.
#include "Halide.h"

#include <cmath>
#include <complex>
#include <variant>

namespace audio {

namespace hl = Halide;

constexpr double pi = 3.14159265358979323846;

struct Hertz { double value; };
struct Decibels {
    double value;
    constexpr Decibels operator-() const { return {-value}; }
    double amplitude() const { return std::pow(10.0, value / 20.0); }
};

inline namespace literals {
constexpr Hertz operator""_Hz(unsigned long long v) { return {static_cast<double>(v)}; }
constexpr Hertz operator""_kHz(long double v) { return {static_cast<double>(v * 1000)}; }
constexpr Decibels operator""_dB(long double v) { return {static_cast<double>(v)}; }
}  // namespace literals

struct HighPass { Hertz corner; double q = 0.7071; };
struct LowPass { Hertz corner; double q = 0.7071; };
struct Bell { Hertz centre; Decibels gain; double q; };
using Band = std::variant<HighPass, LowPass, Bell>;

template <class... Fs> struct overloaded : Fs... { using Fs::operator()...; };
template <class... Fs> overloaded(Fs...) -> overloaded<Fs...>;

struct Biquad {
    double b0, b1, b2, a1, a2;

    double magnitudeAt (double omega) const
    {
        const std::complex<double> z = std::exp (std::complex<double> (0, -omega));
        return std::abs ((b0 + z * (b1 + z * b2)) / (1.0 + z * (a1 + z * a2)));
    }
};

class EqualiserBuilder {
public:
    explicit EqualiserBuilder (double rate) : sampleRate (rate) {}

    EqualiserBuilder& add (Band band)              { bands.push_back (band); return *this; }
    EqualiserBuilder& unityGainAt (Hertz f)        { reference = f; return *this; }

    std::vector<Biquad> build() const
    {
        std::vector<Biquad> sections;
        double gain = 1;
        for (auto& band : bands) {
            sections.push_back (design (band));
            gain *= sections.back().magnitudeAt (omega (reference));
        }
        for (double Biquad::*tap : { &Biquad::b0, &Biquad::b1, &Biquad::b2 })
            sections.front().*tap /= gain;
        return sections;
    }

private:
    double omega (Hertz f) const { return 2 * pi * f.value / sampleRate; }

    // The bilinear transform of (n2 s^2 + n1 s + n0) / (s^2 + d1 s + 1).
    Biquad bilinear (Hertz f, double n2, double n1, double n0, double d1) const
    {
        const auto k = std::tan (omega (f) / 2), kk = k * k, norm = 1 + d1 * k + kk;
        return { (n2 + n1 * k + n0 * kk) / norm, 2 * (n0 * kk - n2) / norm, (n2 - n1 * k + n0 * kk) / norm,
                 2 * (kk - 1) / norm, (1 - d1 * k + kk) / norm };
    }

    Biquad design (const Band& band) const
    {
        return std::visit (overloaded {
            [this] (const HighPass& b) { return bilinear (b.corner, 1, 0, 0, 1 / b.q); },
            [this] (const LowPass& b)  { return bilinear (b.corner, 0, 0, 1, 1 / b.q); },
            [this] (const Bell& b) {
                const auto a = std::sqrt (b.gain.amplitude());
                return bilinear (b.centre, 1, a / b.q, 1, 1 / (a * b.q));
            } }, band);
    }

    double sampleRate;
    Hertz reference = 1.0_kHz;
    std::vector<Band> bands;
};

static double besselI0 (double v)
{
    double total = 1, term = 1;
    for (int k = 1; term > 1e-12 * total; ++k)
        total += (term *= (v * v) / (4.0 * k * k));
    return total;
}

static hl::Buffer<float> kaiserLowPass (int halfLength, double cutoff, double beta = 6.0)
{
    hl::Buffer<float> taps (std::vector<int> { 2 * halfLength + 1 }, "kaiser_taps");
    taps.translate (0, -halfLength);
    taps.for_each_element ([&] (int i) {
        const double r = double (i) / halfLength;
        const double ideal = i == 0 ? cutoff : std::sin (pi * cutoff * i) / (pi * i);
        taps (i) = float (ideal * besselI0 (beta * std::sqrt (1 - r * r)) / besselI0 (beta));
    });
    return taps;
}

class ChannelStrip : public hl::Generator<ChannelStrip> {
public:
    GeneratorParam<double> sampleRate { "sample_rate", 48000.0 };
    GeneratorParam<int>    oversample { "oversample", 4, 1, 8 };
    GeneratorParam<float>  releaseMs  { "release_ms", 2.0f };

    Input<Buffer<int16_t, 2>> pcm { "pcm" };  // (frame, channel)
    Input<float> driveDb     { "drive_db" };
    Input<float> thresholdDb { "threshold_db" };
    Input<float> ratio       { "ratio" };
    Input<bool>  bypassCompressor { "bypass_compressor", false };

    Output<Buffer<float, 2>> out { "out" };

    void generate()
    {
        const Expr frames = pcm.dim (0).extent(), channels = pcm.dim (1).extent();

        Func signal ("signal");
        signal (n, ch) = cast<double> (hl::BoundaryConditions::constant_exterior (pcm, 0) (n, ch)) / 32768;

        const auto sections = EqualiserBuilder (sampleRate)
                                  .add (HighPass { 80_Hz })
                                  .add (Bell { 350_Hz, -3.5_dB, 1.2 })
                                  .add (Bell { 3.2_kHz, 4.0_dB, 0.8 })
                                  .add (LowPass { 12.0_kHz })
                                  .unityGainAt (1.0_kHz)
                                  .build();

        // Transposed direct form II, in double: {output, first state, second state}.
        RDom t (0, frames, "t");
        for (const Biquad& s : sections) {
            Func state ("biquad");
            const Expr zero = cast<double> (0), in = signal (t, ch);
            state (n, ch) = { zero, zero, zero };
            const Expr v = Expr (s.b0) * in + state (t - 1, ch)[1];
            state (t, ch) = { v,
                              Expr (s.b1) * in - Expr (s.a1) * v + state (t - 1, ch)[2],
                              Expr (s.b2) * in - Expr (s.a2) * v };
            state.compute_root().reorder_storage (ch, n);
            state.update().reorder (ch, t).vectorize (ch, 2, hl::TailStrategy::GuardWithIf);

            signal = hl::lambda (n, ch, state (n, ch)[0]);
        }

        // Saturate at a higher rate, so that the harmonics do not fold back.
        const int L = oversample, zeroCrossings = 6;
        auto taps = kaiserLowPass (zeroCrossings * L, 0.9 / L);
        RDom phaseTap (-zeroCrossings, 2 * zeroCrossings), tap (taps);

        Func up ("up"), shaped ("shaped"), down ("down");
        up (n, ch) += L * taps (phaseTap * L + n % L) * cast<float> (signal (n / L - phaseTap, ch));
        shaped (n, ch) = tanh (up (n, ch) * toGain (driveDb)) / toGain (driveDb / 2);
        down (n, ch) += taps (tap) * shaped (n * L - tap, ch);

        // One detector for all the channels.
        RDom everyChannel (0, channels);
        Func peak ("peak"), envelope ("envelope"), gain ("gain");
        peak (n) = maximum (abs (down (n, everyChannel)));
        const float decay = (float) std::exp (-1000.0 / (releaseMs.value() * sampleRate.value()));
        envelope (n) = 1.0e-4f;
        envelope (t) = max (peak (t), envelope (t - 1) * decay);

        const Expr over = max (20 / std::log (10.0f) * log (envelope (n)) - thresholdDb, 0);
        gain (n) = toGain (over * (1 / ratio - 1));
        out (n, ch) = select (bypassCompressor, down (n, ch), down (n, ch) * gain (n));

        const int vec = natural_vector_size<float>();
        shaped.compute_at (down.in(), ch).vectorize (n, vec);
        up.compute_at (shaped, n).vectorize (n).update().vectorize (n).unroll (phaseTap);
        down.in().compute_root().parallel (ch);
        down.compute_at (down.in(), ch).vectorize (n, vec).update().vectorize (n, vec);
        envelope.compute_root();
        gain.compute_root().vectorize (n, vec);
        out.vectorize (n, vec).specialize (bypassCompressor);
    }

private:
    static Expr toGain (Expr db) { return pow (10.0f, db / 20); }

    Var n { "n" }, ch { "ch" };
};

}  // namespace audio

HALIDE_REGISTER_GENERATOR (audio::ChannelStrip, channel_strip)
