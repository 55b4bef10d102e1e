"""The store through py2neo, which comes with lonscape's `py2neo` extra: python examples/py2neo_funnels.py"""

import lonscape

name = lonscape.nk(10, 4, save=True).name
graph = lonscape.py2neo_graph()

landscape = graph.nodes.match("Landscape", name=name).first()
print(f"{name} has {landscape['nodes']} optima")

sinks = graph.run(
    """MATCH (:Landscape {name: $name})-[:HAS_OPTIMUM]->(o:Optimum) WHERE o.sink
    RETURN o.label AS sink, o.fitness AS fitness, o.funnel_size AS funnel_size ORDER BY fitness DESC""",
    name=name,
)
print(sinks.to_data_frame())
