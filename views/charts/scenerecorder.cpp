#include "views/charts/scenerecorder.h"

#include <QPaintEngine>
#include <QPainterPath>

namespace coalescope {

/// Our charts keep their data inside their axes and use no bitmaps, so clipping and pixmaps are not recorded.
class SceneRecorder::Engine : public QPaintEngine {
public:
    Engine()
        : QPaintEngine(AllFeatures)
    {
    }

    Scene scene;

    bool begin(QPaintDevice*) override { return true; }
    bool end() override { return true; }
    Type type() const override { return User; }
    void updateState(const QPaintEngineState&) override { }
    void drawPixmap(const QRectF&, const QPixmap&, const QRectF&) override { }

    using QPaintEngine::drawEllipse;
    using QPaintEngine::drawPolygon;
    using QPaintEngine::drawRects;

    void drawRects(const QRectF* rects, int count) override
    {
        for (int i = 0; i < count; ++i)
            addBox(rects[i], 0);
    }

    void drawEllipse(const QRectF& rect) override { addBox(rect, rect.width() / 2); }

    void drawPolygon(const QPointF* points, int count, PolygonDrawMode mode) override
    {
        const QPolygonF polygon = painter()->transform().map(QPolygonF(QList<QPointF>(points, points + count)));
        const QColor inside = mode == PolylineMode ? QColor() : fill();
        if (stroke().isValid() || inside.isValid())
            scene.shapes.emplace_back(
                Polyline{polygon, stroke(), strokeWidth(), painter()->pen().style() != Qt::SolidLine, inside});
    }

    void drawPath(const QPainterPath& path) override
    {
        for (const QPolygonF& polygon : path.toSubpathPolygons())
            drawPolygon(polygon.data(), static_cast<int>(polygon.size()),
                        polygon.isClosed() ? WindingMode : PolylineMode);
    }

    void drawTextItem(const QPointF& origin, const QTextItem& item) override
    {
        const QFont font = painter()->font();
        const TextStyle style{font.pixelSize(), font.weight(), font.family() == fontFamily(true)};
        scene.shapes.emplace_back(Label{painter()->transform().map(origin), item.text(), style, stroke(),
                                        Label::Align::Left, painter()->transform().isRotating()});
    }

private:
    void addBox(const QRectF& rect, qreal radius)
    {
        if (fill().isValid() || stroke().isValid())
            scene.shapes.emplace_back(
                Box{painter()->transform().mapRect(rect), fill(), stroke(), radius, strokeWidth()});
    }

    QColor fill() const { return painter()->brush().style() == Qt::NoBrush ? QColor() : painter()->brush().color(); }
    QColor stroke() const { return painter()->pen().style() == Qt::NoPen ? QColor() : painter()->pen().color(); }
    qreal strokeWidth() const { return std::max(painter()->pen().widthF(), metrics::hair); }
};

SceneRecorder::SceneRecorder(const QSize& size)
    : m_size(size)
    , m_engine(std::make_unique<Engine>())
{
}

SceneRecorder::~SceneRecorder() = default;

Scene SceneRecorder::takeScene()
{
    m_engine->scene.size = m_size;
    return std::move(m_engine->scene);
}

QPaintEngine* SceneRecorder::paintEngine() const
{
    return m_engine.get();
}

int SceneRecorder::metric(PaintDeviceMetric which) const
{
    constexpr int dotsPerInch = 96;
    switch (which) {
    case PdmWidth: return m_size.width();
    case PdmHeight: return m_size.height();
    case PdmDepth: return 32;
    case PdmDpiX:
    case PdmDpiY:
    case PdmPhysicalDpiX:
    case PdmPhysicalDpiY: return dotsPerInch;
    case PdmDevicePixelRatio: return 1;
    case PdmDevicePixelRatioScaled: return static_cast<int>(devicePixelRatioFScale());
    default: return 0;
    }
}

} // namespace coalescope
