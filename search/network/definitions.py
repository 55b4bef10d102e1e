"""Every metric's title and definition, in plain text. Importing this loads nothing else."""

from typing import NamedTuple


class Definition(NamedTuple):
    title: str
    text: str
    group: str


def _group(group: str, **definitions: tuple[str, str]) -> dict[str, Definition]:
    return {name: Definition(title, text, group) for name, (title, text) in definitions.items()}


def _spreads(definitions: dict[str, Definition], *names: str) -> dict[str, Definition]:
    """The definitions, with that of its spread after each of `names`."""
    extended = {}
    for name, definition in definitions.items():
        extended[name] = definition
        if name in names:
            text = f"The sample standard deviation that goes with {name}."
            extended[f"{name}_spread"] = Definition(f"{definition.title}, spread", text, definition.group)
    return extended


_SIZE = _group(
    "Size",
    nodes=("Optima", "The local optima, which are the nodes of the network."),
    edges=("Edges", "Pairs of different optima joined in either direction, each pair counted once."),
    hits=(
        "Hits",
        "Optima that tie with the best. In a symbolic landscape, those whose error is below 1e-9, of which "
        "there may be none.",
    ),
    best_fitness=("Best fitness", "The fitness of the best optimum; for an equation, its error."),
    success_rate=(
        "Success rate",
        "The share of the runs or starts that reach a hit. Where there are none, the hits' share of the "
        "total basin size.",
    ),
    transitions=("Transitions", "Directed edges from one basin to another that it has a neighbour in."),
    escape_edges=(
        "Escape edges",
        "Directed edges from one optimum to another that a perturbation and a descent lead to.",
    ),
)

_STRUCTURE = _group(
    "Structure",
    structure_edges=(
        "Edges for structure",
        "The edges that structure is measured on, without direction, weight or self-loops: transitions, or "
        "escape edges where there are no transitions.",
    ),
    density=("Density", "The share of all pairs of optima that are joined."),
    mean_degree=("Mean degree", "How many other optima an optimum is joined to, on average."),
    clustering=(
        "Clustering",
        "The share of pairs among an optimum's neighbours that are joined themselves, averaged over all "
        "optima. One with fewer than two neighbours counts as 0.",
    ),
    path_length=(
        "Path length",
        "The fewest edges between two optima, averaged over all pairs. It is 0 for a single optimum and "
        "absent if the network is in several parts.",
    ),
    connected=("Connected", "Whether a path joins every two optima."),
    components=("Components", "The parts of the network that no edge joins."),
    largest_component_share=("Largest component", "The share of the optima in the largest component."),
    largest_component_path_length=(
        "Path length in the largest component",
        "The path length of the largest component alone; of the first, if several are as large.",
    ),
    estimates=(
        "Estimated metrics",
        "The metrics that were averaged over a random sample of optima or solutions, to save time.",
    ),
)

_BASELINES = _group(
    "Random baselines",
    random_clustering=(
        "Random clustering",
        "Mean clustering of uniform random graphs G(n, m) with as many nodes and edges.",
    ),
    random_path_length=(
        "Random path length",
        "Mean path length in the largest components of the uniform random graphs.",
    ),
    random_components=("Random components", "Mean number of components of the uniform random graphs."),
    random_connected=("Random connected", "The share of the uniform random graphs that are connected."),
    random_largest_component_share=(
        "Random largest component",
        "Mean share of the nodes in the largest components of the uniform random graphs.",
    ),
    small_world_sigma=(
        "Small-world σ",
        "Clustering over random clustering, divided by path length in the largest component over random "
        "path length. Well above 1 marks a small world. Absent if the random graphs have no triangles.",
    ),
    rewired_clustering=(
        "Rewired clustering",
        "Mean clustering of random graphs in which every node keeps its degree.",
    ),
    rewired_path_length=(
        "Rewired path length",
        "Mean path length in the largest components of the rewired graphs.",
    ),
    clustering_z=(
        "Clustering z-score",
        "Standard deviations by which clustering exceeds that of the rewired graphs. Absent if they all "
        "agree.",
    ),
    path_length_z=(
        "Path length z-score",
        "Standard deviations by which path length in the largest component exceeds that of the rewired "
        "graphs. Absent if they all agree.",
    ),
    random_graphs=("Random graphs", "How many graphs each of the two baselines was averaged over."),
    random_graph_seed=("Random graph seed", "The seed of the random graphs and of any sample of nodes."),
)

_FUNNELS = _group(
    "Funnels",
    funnel_edges=(
        "Edges for funnels",
        "The edges that funnels are traced on, without self-loops: escape edges, or transitions where no "
        "optimum was perturbed.",
    ),
    monotonic_edges=("Monotonic edges", "Directed edges to an optimum that is as good or better."),
    compressed_nodes=(
        "Plateaus",
        "The nodes of the compressed network: sets of optima of equal fitness that monotonic edges join.",
    ),
    compressed_edges=("Compressed edges", "Ordered pairs of different plateaus that monotonic edges join."),
    sinks=("Sinks", "Plateaus that no monotonic edge leaves. Each is the bottom of one funnel."),
    global_sinks=(
        "Global sinks",
        "Sinks that hold a hit; in a symbolic landscape without hits, those with the lowest error.",
    ),
    global_sink_strength=(
        "Global sink strength",
        "The weight of the compressed edges into global sinks, as a share of the weight into all sinks. It "
        "is 1 if every sink is global, 0 if none is, and otherwise absent if no edge enters a sink.",
    ),
    global_funnel_share=(
        "Global funnel share",
        "The share of the optima from which monotonic edges lead to a global sink, its own included.",
    ),
    neutrality=("Neutrality", "1 − plateaus / optima: the share of the optima that compression removes."),
    basin_fitness_correlation=(
        "Basin size and fitness",
        "Spearman's rank correlation of the optima's basin sizes with their fitness. Better optima have "
        "larger basins if it is positive when maximising, or negative when minimising.",
    ),
)

_SAMPLING = _group(
    "Completeness",
    samples=("Samples", "The independent runs or starts that the network was built from."),
    unseen_optima=(
        "Unseen optima",
        "Chao's estimate of how many optima no sample reached, from those reached once and twice. It tends "
        "to be too low.",
    ),
    sample_coverage=(
        "Sample coverage",
        "The Good–Turing estimate of the chance that an optimum reached by a random run or start is one of "
        "those in the network.",
    ),
    discovery_samples=("Discovery curve, samples", "The numbers of samples at which the curve is given."),
    discovery_optima=(
        "Discovery curve, optima",
        "The optima found by that many samples, averaged over every order of the samples. A curve that "
        "still climbs at its end means that more are to be found.",
    ),
)

_SPACE = _group(
    "Whole space",
    space_coverage=(
        "Space coverage",
        "The share of all combinations of the symbols seen at each locus that have a fitness.",
    ),
    isolated_solutions=(
        "Isolated solutions",
        "Solutions whose neighbours are all missing from the table. Each is an optimum without edges.",
    ),
    fitness_distance_correlation=(
        "Fitness-distance correlation",
        "Pearson's correlation, over all solutions, of fitness with the number of loci that differ from the "
        "nearest global optimum. Fitness points the way if it is negative when maximising, or positive when "
        "minimising.",
    ),
    autocorrelation=(
        "Autocorrelation",
        "Pearson's correlation of fitness over all pairs of neighbours, which is the lag-1 autocorrelation "
        "of an endless random walk. Near 1 is smooth, and near 0 is rugged.",
    ),
    correlation_length=(
        "Correlation length",
        "−1 / ln(autocorrelation): the moves over which the correlation falls by a factor of e. Absent "
        "unless the autocorrelation is between 0 and 1.",
    ),
)

_TRAJECTORIES = _group(
    "Trajectories",
    best_nodes=("Best nodes", "Nodes that tie with the best, or reach the best known if that was given."),
    end_nodes=("End nodes", "Nodes at which a run ended, other than the best nodes."),
    shared_nodes=("Shared nodes", "Nodes that more than one algorithm visited."),
    best_strength=(
        "Best strength",
        "The steps that arrive at a best node from another node, over the number of runs.",
    ),
)

# Properties of a landscape, in the order in which to show them
METRICS = (
    _SIZE
    | _STRUCTURE
    | _spreads(
        _BASELINES,
        "random_clustering",
        "random_path_length",
        "random_components",
        "random_largest_component_share",
        "rewired_clustering",
        "rewired_path_length",
    )
    | _FUNNELS
    | _SAMPLING
    | _SPACE
    | _TRAJECTORIES
)

# Properties of an optimum
OPTIMUM_METRICS = _group(
    "Optimum",
    hit=("Hit", "Whether it is a global optimum; in a symbolic landscape, whether its error is below 1e-9."),
    basin_size=(
        "Basin size",
        "How many of the solutions seen descend to it, itself included, or their share of a sample.",
    ),
    degree=("Degree", "How many other optima it is joined to, in either direction."),
    local_clustering=("Local clustering", "The share of pairs among its neighbours that are joined."),
    component=("Component", "The number of its component, from 0 for the largest."),
    pagerank=(
        "PageRank",
        "The share of its time that a walk spends here, if it follows the edges for funnels by weight, "
        "worsening ones too, and restarts anywhere with probability 0.15 or at a dead end.",
    ),
    in_strength=("In-strength", "The weight of the edges for funnels that arrive from other optima."),
    hops_to_best=(
        "Hops to the best",
        "The fewest edges for funnels, worsening ones too, that lead from it to a hit, or to a best optimum "
        "where there are no hits; −1 if none do.",
    ),
    plateau=("Plateau", "The number of its node in the compressed network, from 0 for the best."),
    sink=("Sink", "Whether no monotonic edge leaves its plateau."),
    funnel=("Funnel", "The plateau number of the best sink that monotonic edges lead to from it."),
    funnels=("Funnels", "The plateau numbers of all the sinks that it reaches, best first."),
    funnel_count=("Funnel count", "How many sinks it reaches."),
    funnel_size=("Funnel size", "In a sink, how many optima reach that sink, its own included; otherwise 0."),
    in_global_funnel=("In a global funnel", "Whether monotonic edges lead from it to a global sink."),
    self_transition=(
        "Self-transition",
        "In an enumerated landscape, the chance that a random move from a solution of its basin stays there.",
    ),
    self_escape=(
        "Self-escape",
        "In an enumerated landscape, how many of its perturbations climb back to it.",
    ),
    sightings=("Sightings", "In a sampled network, how many of the runs or starts reached it."),
)
