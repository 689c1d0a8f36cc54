#include "model/support/error.h"
#include "views/export/exporters.h"

#include <QHash>

#include <algorithm>
#include <set>

namespace coalescope {
namespace {

/// The file is a document of its own, and a bare picture when another document reads it with \input.
constexpr const char* tikzOpening = R"(% Compile this file with pdflatex, or \input it in a document that loads tikz.
\def\coalescopebegin{\documentclass{article}\usepackage{tikz}%
  \usepackage[paperwidth=@WIDTHbp,paperheight=@HEIGHTbp,margin=0pt]{geometry}%
  \pagestyle{empty}\topskip=0pt\begin{document}\noindent}%
\def\coalescopeend{\end{document}}\def\coalescopebreak{\newpage\noindent}%
\expandafter\ifx\csname @nodocument\endcsname\relax\def\coalescopebegin{}\def\coalescopeend{}%
\def\coalescopebreak{\par\noindent}\fi
\coalescopebegin
)";

constexpr const char* tikzPicture
    = R"(\begin{tikzpicture}[x=0.75%1,y=-0.75%1,every node/.style={inner sep=0pt,outer sep=0pt}]
\useasboundingbox (0,0) rectangle (%2,%3);
%4\end{tikzpicture}%
)";

/// TeX has no length above 16,383 pt, and holds a whole picture in its small memory. So a tall figure is cut at its
/// seams, into pieces that fit a page where they can.
std::vector<qreal> pieceEndsOf(const Scene& scene)
{
    constexpr qreal tallestWhole = 3000;
    constexpr qreal pageHeight = 860;
    constexpr qreal longestLength = 16'000 / pointsPerUnit;
    std::vector<qreal> seams = scene.size.height() > tallestWhole ? scene.seams() : std::vector<qreal>();
    seams.push_back(scene.size.height());
    std::vector<qreal> ends;
    qreal top = 0;
    for (std::size_t index = 0; index < seams.size(); ++index) {
        if (seams[index] - top > longestLength)
            throw LimitError("this figure is taller than the 16,383 pt that TeX can hold; use SVG or PDF");
        if (index + 1 == seams.size() || seams[index + 1] - top > pageHeight) {
            top = seams[index];
            ends.push_back(top);
        }
    }
    return ends;
}

/// Only Computer Modern is used, which every TeX has.
QString texText(const QString& text, bool mono)
{
    static const QHash<char32_t, QString> common{{U'#', "\\#"},
                                                 {U'%', "\\%"},
                                                 {U'&', "\\&"},
                                                 {U'$', "{\\char36}"},
                                                 {U'-', "-{}"},
                                                 {U'`', "{\\char18}"},
                                                 {U'\'', "'{}"},
                                                 {U'×', "$\\times$"},
                                                 {U'·', "$\\cdot$"},
                                                 {U'→', "$\\rightarrow$"},
                                                 {U'…', "..."},
                                                 {U'−', "$-$"},
                                                 {U'–', "\\textsf{--}{}"},
                                                 {U'—', "\\textsf{---}{}"},
                                                 {U'≈', "$\\approx$"},
                                                 {U'≤', "$\\leq$"},
                                                 {U'≥', "$\\geq$"},
                                                 {U'µ', "$\\mu$"},
                                                 {U'‘', "`{}"},
                                                 {U'’', "'{}"},
                                                 {U'“', "``"},
                                                 {U'”', "''"},
                                                 {U'ß', "\\ss{}"},
                                                 {U'ø', "\\o{}"},
                                                 {U'Ø', "\\O{}"},
                                                 {U'æ', "\\ae{}"},
                                                 {U'ł', "\\l{}"},
                                                 {U'\u00A0', "~"}};
    static const QHash<char32_t, QString> accents{{0x300, "`"},  {0x301, "'"}, {0x302, "^"}, {0x303, "~"},
                                                  {0x308, "\""}, {0x30A, "r"}, {0x30C, "v"}, {0x327, "c"}};
    QString out;
    for (const char32_t c : text.normalized(QString::NormalizationForm_C).toUcs4()) {
        const QString parts = QChar::decomposition(c);
        if (common.contains(c)) {
            out += common[c];
        } else if (c < 0x7F && QStringView(u"\\{}_^~<>|\"").contains(QChar(c))) {
            // Only the typewriter font has these at their ASCII places.
            out += QString(mono ? "{\\char%1}" : "{\\ttfamily\\mdseries\\char%1}").arg(static_cast<uint>(c));
        } else if (c < 0x7F) {
            out += c < U' ' ? QChar(' ') : QChar(c);
        } else if (parts.size() == 2 && parts[0].unicode() < 0x7F && accents.contains(parts[1].unicode())) {
            out += QString("\\%1{%2}").arg(accents[parts[1].unicode()], parts.left(1));
        } else {
            out += QString("[U+%1]").arg(QString::number(static_cast<uint>(c), 16).toUpper().rightJustified(4, '0'));
        }
    }
    return out;
}

class TikzShapes {
public:
    QString body;
    std::set<QString> colours;

    void operator()(const Box& box)
    {
        QStringList options = paint(box.fill, box.stroke, box.strokeWidth, box.dashed);
        if (const qreal radius = std::min({box.radius, box.rect.width() / 2, box.rect.height() / 2}); radius > 0)
            options << "rounded corners=" + length(radius);
        path(options, point(box.rect.topLeft()) + " rectangle " + point(box.rect.bottomRight()));
    }

    void operator()(const Hatch& hatch)
    {
        QStringList segments;
        for (const QLineF& line : hatchLines(hatch.rect))
            segments << point(line.p1()) + "--" + point(line.p2());
        path(paint({}, hatch.colour, metrics::hair, false), segments.join('\n'));
    }

    void operator()(const Polyline& line)
    {
        QStringList points;
        for (const QPointF& at : line.points)
            points << point(at);
        if (line.fill.isValid())
            points << "cycle";
        path(paint(line.fill, line.stroke, line.strokeWidth, line.dashed), points.join("--"));
    }

    void operator()(const Curve& curve)
    {
        const auto& [from, first, second, to] = curve.points;
        path(paint({}, curve.stroke, curve.strokeWidth, false),
             QString("%1 .. controls %2 and %3 .. %4").arg(point(from), point(first), point(second), point(to)));
    }

    void operator()(const Label& label)
    {
        constexpr qreal designSize = 10;
        const QString anchor = std::array{"base west", "base", "base east"}.at(static_cast<std::size_t>(label.align));
        const char* sans = label.style.weight >= QFont::DemiBold ? "{cmss}{bx}" : "{cmss}{m}";
        const QString font = label.style.mono ? "{cmtt}{m}" : sans;
        body += QString("\\node[anchor=%1,text=%2,scale=%3%4] at %5 {\\fontsize{10}{12}\\usefont{OT1}%6{n}%7};\n")
                    .arg(anchor, colour(label.colour), shortNumber(label.style.size * pointsPerUnit / designSize),
                         label.upright ? ",rotate=90" : "", point(label.anchor), font,
                         texText(label.text, label.style.mono));
    }

private:
    static QString length(qreal units) { return shortNumber(units * pointsPerUnit) + "bp"; }
    static QString point(const QPointF& at) { return QString("(%1,%2)").arg(shortNumber(at.x()), shortNumber(at.y())); }

    QString colour(const QColor& value) { return "cs" + *colours.insert(value.name().mid(1).toUpper()).first; }

    QStringList paint(const QColor& fill, const QColor& stroke, qreal width, bool dashed)
    {
        QStringList options;
        if (fill.isValid())
            options << "fill=" + colour(fill);
        if (stroke.isValid())
            options << "draw=" + colour(stroke) << "line width=" + length(width);
        if (stroke.isValid() && dashed)
            options << QString("dash pattern=on %1 off %2").arg(length(3 * width), length(2 * width));
        return options;
    }

    void path(const QStringList& options, const QString& geometry)
    {
        body += "\\path[" + options.join(',') + "] " + geometry + ";\n";
    }
};

} // namespace

QByteArray toTikz(const Scene& scene, const ExportOptions& options)
{
    TikzShapes shapes;
    QStringList pictures;
    qreal tallest = 0;
    qreal top = 0;
    for (const qreal bottom : pieceEndsOf(scene)) {
        const QSizeF size(scene.size.width(), bottom - top);
        tallest = std::max(tallest, size.height());
        Scene piece;
        std::copy_if(scene.shapes.begin(), scene.shapes.end(), std::back_inserter(piece.shapes),
                     [&](const Shape& shape) {
                         return std::max(boundsOf(shape).top(), 0.0) >= top && boundsOf(shape).top() < bottom;
                     });
        Scene moved;
        if (!options.transparent)
            moved.shapes.emplace_back(Box{{{}, size}, scene.background});
        moved.append(piece, {0, -std::exchange(top, bottom)});
        for (const Shape& shape : moved.shapes)
            std::visit(shapes, shape);
        // TeX's point is a little shorter than PDF's, and a column's width is given in it.
        pictures << QString(tikzPicture)
                        .arg(options.isPrinted ? "pt" : "bp", shortNumber(size.width()), shortNumber(size.height()),
                             std::exchange(shapes.body, {}));
    }

    const auto paper = [](qreal units) { return shortNumber(units * pointsPerUnit + 0.1); };
    QString text = QString(tikzOpening).replace("@WIDTH", paper(scene.size.width())).replace("@HEIGHT", paper(tallest));
    for (const QString& colour : shapes.colours)
        text += QString("\\definecolor{cs%1}{HTML}{%1}%\n").arg(colour);
    return (text + pictures.join("\\coalescopebreak\n") + "\\coalescopeend\n").toUtf8();
}

} // namespace coalescope
