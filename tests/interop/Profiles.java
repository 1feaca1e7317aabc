import java.io.File;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.model.OWLOntology;
import org.semanticweb.owlapi.profiles.OWL2DLProfile;
import org.semanticweb.owlapi.profiles.OWL2RLProfile;
import org.semanticweb.owlapi.profiles.OWLProfile;

/** Prints, for each ontology file, its size, the triples that are not OWL, and what takes it out of DL or RL. */
public class Profiles {
    public static void main(String[] files) throws Exception {
        for (String name : files) {
            File file = new File(name);
            OWLOntology ontology = OWLManager.createOWLOntologyManager().loadOntologyFromOntologyDocument(file);
            String start = file.getName() + "\t";
            System.out.println(start + "axioms\t" + ontology.getLogicalAxiomCount());
            ontology.getFormat().getOntologyLoaderMetaData().get().getUnparsedTriples()
                .forEach(triple -> System.out.println(start + "unparsed\t" + triple));
            for (OWLProfile profile : new OWLProfile[] {new OWL2DLProfile(), new OWL2RLProfile()}) {
                for (Object violation : profile.checkOntology(ontology).getViolations()) {
                    System.out.println(start + profile.getName() + "\t" + violation.toString().replace('\n', ' '));
                }
            }
        }
    }
}
