"""The whole network. Shapes: B batch, N nodes, M memory, A asks, T steps, D width, V words."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from sscs_core.features import encoding
from sscs_core.features.config import Config
from sscs_core.features.encoding import MARK, POSITION, ROLE, SHAPE, TOKEN, TYPE
from sscs_core.features.vocabulary import PAD, Vocabulary
from sscs_core.features.words import SHAPES
from sscs_core.model.critic import Critic
from sscs_core.model.decoder import DecoderLayer
from sscs_core.model.layers import Dropout, bias_of
from sscs_core.model.line_encoder import LineEncoder
from sscs_core.model.next_token import NextToken, Pointer
from sscs_core.model.tree_encoder import TreeEncoder
from sscs_core.records import Task


class Memory(NamedTuple):
    """All that the decoder needs of the input."""

    bias: Tensor  # [B, 1, 1, M], hides padding
    prompts: Tensor  # [B, A, D], each ask's task and subject
    sources: Tensor  # [B, N], the token that copying each node gives
    copy_keys: Tensor  # [B, D, N]
    layers: Sequence[Tensor]  # a key and a value for each decoder layer


class Network(nn.Module):
    """Two encoders, their joint memory and the two-direction decoder."""

    def __init__(self, config: Config, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.config = config
        width = config.width
        self.words = nn.Embedding(len(vocabulary.prose), width)  # tied to the output
        self.code_words = None if config.subwords else nn.Embedding(len(vocabulary.code), width)
        self.symbols = nn.Embedding(len(vocabulary.symbols), width)
        self.node_positions = nn.Embedding(encoding.positions(config), width)
        self.step_positions = nn.Embedding(2 * (config.max_summary + 1), width)
        self.dropout = Dropout(config.dropout)
        self.tree = TreeEncoder(config)
        self.lines = LineEncoder(config) if config.line_width else None
        self.memory_norm = nn.LayerNorm(width)
        self.decoder = nn.ModuleList(DecoderLayer(config) for _ in range(config.decoder_layers))
        self.output_norm = nn.LayerNorm(width)
        if config.traits:
            self.shapes = nn.Embedding(SHAPES + 1, width)
            self.marks = nn.Embedding(encoding.MARKS, width)
            self.shape_head = nn.Linear(width, SHAPES)
        if config.tasks:
            self.tasks = nn.Embedding(len(Task), width)
            self.subject = nn.Linear(width, width, bias=False)
        if config.copy:
            self.neighbours = nn.Linear(2 * width, width, bias=False)
            self.copy_query = nn.Linear(width, width, bias=False)
            self.copy_gate = nn.Linear(width, 1)
        self.critic = Critic(config) if config.critic else None
        for module in self.modules():
            if isinstance(module, nn.Embedding):
                is_words = module in (self.words, self.code_words)
                nn.init.normal_(module.weight, std=0.5 if is_words else 0.2)

    def encode(
        self,
        nodes: Tensor,
        masks: Tensor,
        lines: Tensor,
        line_rows: Tensor,
        tasks: Tensor,
        subjects: Tensor,
    ) -> Memory:
        """Read a batch, given as `features.encoding.Inputs`."""
        real = masks[:, 0, 0]
        states = self.tree(self.embed_nodes(nodes, real), masks)
        memory = states = self.memory_norm(states)
        if self.lines is not None:
            embedded = self.dropout((self.code_words or self.words)(lines))
            line_states = self.memory_norm(self.lines(embedded, lines != PAD, line_rows))
            memory = torch.cat([states, line_states], 1)  # Eq. 14
            real = torch.cat([real, line_rows >= 0], 1)
        prompts = subjects.to(states.dtype) @ states
        prompts = self.tasks(tasks) + self.subject(prompts) if self.config.tasks else prompts * 0
        return Memory(
            bias_of(real[:, None, None], memory),
            prompts,
            nodes[:, :, TOKEN],
            states.transpose(1, 2),
            [part for layer in self.decoder for part in layer.read(memory)],  # type: ignore[operator]
        )

    def embed_nodes(self, nodes: Tensor, real: Tensor) -> Tensor:
        """Sum the embeddings of each node's columns (§3.3)."""
        x: Tensor = (self.code_words or self.words)(nodes[:, :, TOKEN])
        x = x + self.symbols(nodes[:, :, TYPE])
        if self.config.traits:
            x = x + self.symbols(nodes[:, :, ROLE]) + self.shapes(nodes[:, :, SHAPE])
            x = x + self.marks(nodes[:, :, MARK])
        if self.config.copy:
            # A node that knows both neighbours lets the pointer follow a phrase either way.
            around = functional.pad(x * real[:, :, None], (0, 0, 1, 1))
            x = x + self.neighbours(torch.cat([around[:, :-2], around[:, 2:]], 2))
        out: Tensor = self.dropout(x + self.node_positions(nodes[:, :, POSITION]))
        return out

    def decode(
        self,
        memory: Memory,
        tokens: Tensor,
        positions: Tensor,
        asks: Tensor,
        visible: Tensor,
        past: Sequence[Tensor] = (),
    ) -> tuple[Tensor, list[Tensor]]:
        """Return the states [B, T, D] after some steps, and the grown key-value cache."""
        prompts = memory.prompts.gather(1, asks[:, :, None].expand(-1, -1, self.config.width))
        x = self.dropout(self.words(tokens) + self.step_positions(positions) + prompts)  # Eq. 15
        bias, cache = bias_of(visible[:, None], x), []
        for i, layer in enumerate(self.decoder):
            own = slice(2 * i, 2 * i + 2)
            x, grown = layer(x, bias, past[own], memory.layers[own], memory.bias)
            cache += grown
        return self.output_norm(x), cache

    def next_token(self, states: Tensor, memory: Memory) -> NextToken:
        """Turn decoder states into the distribution of what follows each."""
        scale = self.config.width**-0.5
        logits = functional.linear(states * scale, self.words.weight)
        with torch.autocast(logits.device.type, enabled=False):  # or they are copied to float32
            words = torch.softmax(logits, 2)
        if not self.config.copy:
            return NextToken(words, None)
        scores = ((self.copy_query(states) * scale) @ memory.copy_keys).float()
        gate = torch.sigmoid(self.copy_gate(states).float())
        copyable = bias_of(memory.sources[:, None] != PAD, scores)
        copies = (1 - gate) * torch.softmax(scores + copyable, 2)
        return NextToken(words, Pointer(gate, copies, memory.sources[:, None]))

    def predict(
        self, states: Tensor, memory: Memory, following: Tensor, ranks: Tensor
    ) -> tuple[Tensor, ...]:
        """Return the fields of `inference.backend.Scores`.

        Only the shape of `ranks` counts: how many steps to rank, and how many tokens at each.
        """
        distribution = self.next_token(states, memory)
        best, tokens = distribution.likeliest(ranks.shape[0], ranks.shape[1])
        # Without a shape head, every word is in lower case with a space before it.
        shapes = self.shape_head(states) if self.config.traits else states[:, :, :1] * 0
        chances, shapes = distribution.chance_of(following), torch.log_softmax(shapes.float(), 2)
        return tokens, best, chances, shapes, *([self.critic(states)] if self.critic else [])
