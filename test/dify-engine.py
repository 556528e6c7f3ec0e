"""Loads Dify apps with Graphon, and runs those that come with inputs. Reads and writes one JSON list."""

import json
import sys

import yaml
from graphon import dsl
from graphon.nodes.llm.entities import LLMNodeData
from graphon.variables.input_entities import VariableEntity


def check(job):
    try:
        nodes = [node["data"] for node in yaml.safe_load(job["yaml"])["workflow"]["graph"]["nodes"]]
        for field in nodes[0]["variables"]:
            VariableEntity.model_validate(field)
        prompts = [LLMNodeData.model_validate(data) for data in nodes if data["type"] == "llm"]
        if prompts:
            # Building an LLM node takes a provider's plugin and key.
            return {"status": str(dsl.inspect(job["yaml"]).load_status)}
        credentials = {"code": {"execution_endpoint": job["sandbox"]}}
        engine = dsl.loads(job["yaml"], credentials=credentials, start_inputs=job.get("inputs"))
        if "inputs" not in job:
            return {"status": "loadable"}
        ended = [event for event in engine.run() if type(event).__name__ == "NodeRunSucceededEvent"]
        answers = [event.node_run_result.outputs["answer"] for event in ended if event.node_type == "answer"]
        return {"status": "ran", "answer": "".join(answers)}
    except Exception as error:
        return {"status": f"{type(error).__name__}: {error}"}


json.dump([check(job) for job in json.load(sys.stdin)], sys.stdout)
